// The look of a game that has none of its own, and so the list of what a game may change. `this` is the variant.

import { classes, svg } from "../common/dom.js";

/** A piece's picture fills a box of 100 by 100. */
export const picture = (className, ...parts) =>
  svg("svg", { class: classes("piece", className), viewBox: "0 0 100 100", "aria-hidden": "true" }, parts);

const lettering = (kind) => svg("text", { class: "letter", x: 50, y: 67 }, kind);

export const plain = {
  /** The address of a style sheet of the game's own. */
  stylesheet: null,
  /** The side whose pieces are dark. */
  darkSide: 1,
  /** The kind of piece that stands for a side. */
  emblem: "K",
  /** Whether its pieces heed the setting for kanji. */
  hasKanji: false,
  /** The squares, counted from the top left, that have a dot at their top left corner. */
  dots: [],
  /** The size of arrows and their labels, in squares. */
  arrowScale: 1,
  /** How many squares a diagram of a piece's moves shows to each side, and ahead. */
  diagramReach: [2, 2],
  /** Whether two steps in one direction mean that the piece slides. */
  hasSliders: true,
  tip: "Click or drag a piece.",
  /** Each has a topic and its rule, and may have a function of the variant that returns a picture. */
  rules: [],
  /** Returns pairs of something on the board and its meaning. */
  legend: () => [],
  /** Returns how a score that is no forced end has been proven all the same, or null. */
  proofOf: () => null,
  /** Returns what stands between the trays, as `element` and `draw(position)`, or null. */
  createFacts: () => null,
  /** What stands at the edge of a rank. */
  rankLabel: (rank) => rank,
  /** Returns an element for a player's tray, or null. */
  trayNote: () => null,
  /** `loser` is a name, unless the game is drawn. */
  repetitionEnding: () => "The same position stood too often.",

  /** `pointsDown` is for the pieces of the player at the top. */
  drawPiece({ side, kind }) {
    const disc = svg("circle", { class: "body", cx: 50, cy: 50, r: 44 });
    return picture(side === this.darkSide ? "dark" : "light", disc, lettering(kind));
  },

  /** What lies in a pile. */
  drawTile(kind) {
    const face = svg("rect", { class: "face", x: 8, y: 8, width: 84, height: 84, rx: 12 });
    return picture("", svg("g", { class: "tile" }, face, lettering(kind)));
  },
};
