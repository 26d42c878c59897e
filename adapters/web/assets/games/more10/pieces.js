// MORE10's discs.

import { classes, svg } from "../../common/dom.js";
import { picture } from "../plain.js";
import { glyph } from "../shogi/pieces.js";

const NUMERALS = {
  U: "M38 34l15-10v52",
  D: "M34 37c2-18 33-17 32 2-1 13-22 22-32 36h34",
  T: "M35 31c8-12 31-8 30 6-1 9-9 12-17 12 10 0 19 3 19 13 0 16-25 19-34 6",
};

export function drawPiece({ side, kind }) {
  const face =
    kind in NUMERALS
      ? svg("path", { class: "numeral", d: NUMERALS[kind], transform: "translate(14 14) scale(.72)" })
      : glyph(kind, 50, 48, 42);
  const discs = [
    svg("circle", { class: "body", cx: 50, cy: 50, r: 44 }),
    svg("circle", { class: "inlay", cx: 50, cy: 50, r: 34 }),
  ];
  return picture(classes(side ? "dark" : "light", `type-${kind}`), discs, face);
}
