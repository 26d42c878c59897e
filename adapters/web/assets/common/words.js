// The page's names for things.

import { preference } from "./storage.js";

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const sentence = (text) => capitalized(text) + (/[.?!]$/.test(text) ? "" : ".");
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
export const times = (count) => ["once", "twice"][count - 1] ?? `${count} times`;
export const signed = (number, digits) => (number < 0 ? "−" : number > 0 ? "+" : "") + Math.abs(number).toFixed(digits);

/** A move in the notation that the person has chosen. */
export const labelOf = (note) => (preference("notation") === "japanese" && note.japanese) || note.label || note.usi;

/** All that a record says at a move: before its variation, of the move itself, and at the end of its line. */
export const commentOf = ({ remarks }) =>
  [remarks.lead, remarks.comment, remarks.close?.comment].filter(Boolean).join("\n");

export const resultText = (ending) => (!ending ? "unfinished" : (["1–0", "0–1"][ending.winner] ?? "½–½"));

export const titleOf = (game) => game.tags?.Title || playersText(game);

export function playersText({ kind, players }) {
  if (!players.some(Boolean)) return kind === "analysis" ? "Analysis" : "Game record";
  return `${kind === "analysis" ? "Analysis of " : ""}${players.map((name) => name || "?").join(" – ")}`;
}

export function clockText({ main, increment, byoyomi }) {
  const time = [main > 0 && `${main / 60} min`, increment > 0 && `${increment} s`].filter(Boolean).join(" + ");
  return [time, byoyomi > 0 && `${byoyomi} s byoyomi`].filter(Boolean).join(", ");
}

export function duration(milliseconds) {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 59_950) return `${Number((milliseconds / 1000).toFixed(1))} s`;
  const minutes = Math.round(milliseconds / 60_000);
  if (minutes >= 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** Returns a headline and its explanation. `names` are the players'. */
export function endingText(variant, { winner, reason }, names) {
  const [won, lost] = [names[winner], names[1 - winner]];
  const explanations = {
    checkmate: "Checkmate.",
    "no-moves": `${lost} had no legal move.`,
    "all-captured": `${won} captured every enemy piece.`,
    repetition: variant.repetitionEnding(lost),
    "perpetual-check": `${lost} repeated the position by perpetual check.`,
    declaration: `${won} declared, with the king in the enemy camp.`,
    "false-declaration": `${lost} declared without the right to.`,
    resignation: `${lost} resigned.`,
    "illegal-move": `${lost} played an illegal move.`,
    time: `${lost} ran out of time.`,
    crash: `${lost} crashed.`,
    stall: `${lost} stopped answering.`,
    "max-plies": "The game reached its longest length.",
  };
  const headline = winner === null ? "Draw" : `${won} ${won === "You" ? "win" : "wins"}`;
  return [headline, Object.hasOwn(explanations, reason) ? explanations[reason] : reason && sentence(reason)];
}

export function moveText(variant, { side, kind, drop, to, promotion, becomes }, names) {
  // A name with a capital is a proper name.
  const named = (each) => variant.pieces[each].replace(/^(?=[a-z])/, "a ");
  if (drop) return `${names[side]} dropped ${named(kind)} on ${to}.`;
  const change = promotion ? " and promoted it" : becomes ? `, now ${named(becomes)}` : "";
  return `${names[side]} moved ${named(kind)} to ${to}${change}.`;
}

export function checkText(variant, { checkers, pieces }) {
  const sources = checkers.map(({ square, tiles }) => {
    const as = tiles.map((tile) => variant.pieces[tile]).join(" or ");
    return `the ${variant.pieces[pieces[square].kind]} on ${square}${as && `, which could be a ${as}`}`;
  });
  return `Check from ${sources.join(", and from ")}.`;
}
