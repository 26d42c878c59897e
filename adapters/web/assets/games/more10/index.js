import { createFacts } from "./facts.js";
import { drawPiece } from "./pieces.js";

export const look = {
  stylesheet: new URL("style.css", import.meta.url),
  arrowScale: 0.55,
  diagramReach: [1, 3],
  hasSliders: false,
  drawPiece,
  createFacts,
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
