import { sampleSquare } from "../../rules/rules.js";
import { createFacts } from "./facts.js";
import { drawPiece } from "./pieces.js";

// The engine scores a proven win of unknown length between these, where no guess reaches.
const PROVEN = [29_000, 30_000];

export const look = {
  stylesheet: new URL("style.css", import.meta.url),
  arrowScale: 0.55,
  diagramReach: [1, 3],
  hasSliders: false,
  drawPiece,
  createFacts,
  proofOf: (score) => (Math.abs(score) > PROVEN[0] && Math.abs(score) <= PROVEN[1] ? "by repetition" : null),
  legend() {
    return Object.entries(this.pieces).map(([kind, name]) => [
      sampleSquare("", drawPiece({ side: 0, kind })),
      `${name}, or ${kind} in the move list.`,
    ]);
  },
  tip: "Click or drag a piece. Capture all four enemy pieces to win; each one but the King changes type as it moves.",
  repetitionEnding: (loser) => `${loser} made a position stand for the third time.`,
  rules: [
    ["Goal", "Capture every enemy piece. White moves first. There is no check, and there are no draws."],
    [
      "Moving",
      "Long moves leap over other pieces. After it moves, an Uno, Dos or Tres must become one of the other two. On the last rank it may become any type, a King included.",
    ],
    [
      "Capturing",
      "The type before the move decides: Uno takes Dos, Dos takes Tres, Tres takes Uno. All three take a King, but only by a one-square move. A King takes any piece, even its own.",
    ],
    ["Losing", "You lose if you have no move, or if your move makes a position stand for the third time."],
  ],
};
