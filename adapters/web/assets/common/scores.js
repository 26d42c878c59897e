// Scores, which are in centipawns. As in match records, a forced end in N plies is MATE - N.

import { signed } from "./words.js";

const MATE = 1_000_000;
const LARGEST_CENTIPAWNS = 100_000;

const isForced = (score) => Math.abs(score) > LARGEST_CENTIPAWNS;

export const isProven = (variant, score) => isForced(score) || Boolean(variant.proofOf(score));

/** The share of the points to expect, from -1 for none to 1 for all. */
export const prospects = (variant, score) => Math.tanh(score / variant.chanceScale / 2);

/** The first player's score in a game that is over. */
export const outcomeScore = ({ winner }) => (winner === null ? 0 : winner ? -MATE : MATE);

/** `score` is the first player's. */
export function scoreText(variant, score, { brief = false } = {}) {
  if (isForced(score)) return `${score > 0 ? "+" : "−"}M${MATE - Math.abs(score) || ""}`;
  const proof = variant.proofOf(score);
  if (!proof) return signed(score / 100, 2);
  return `${variant.sides[score > 0 ? 0 : 1]} wins${brief ? "" : ` ${proof}`}`;
}
