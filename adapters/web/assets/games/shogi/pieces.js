// Shogi's pieces. A glyph fills a box of 100 by 100, and stays upright whichever way its piece points.

import { classes, svg } from "../../common/dom.js";
import { preference } from "../../common/storage.js";
import { picture } from "../plain.js";

const star = (points, outer, inner) =>
  "M" +
  Array.from({ length: 2 * points }, (_, corner) => {
    const [radius, angle] = [corner % 2 ? inner : outer, (Math.PI * corner) / points];
    return `${(50 + radius * Math.sin(angle)).toFixed(1)} ${(50 - radius * Math.cos(angle)).toFixed(1)}`;
  }).join("L") +
  "z";

const SHAPES = {
  K: "M17 72 6 26 31 46 50 10 69 46 94 26 83 72zM17 79h66v11H17z",
  R: "M20 10h14v12h9V10h14v12h9V10h14v24l-10 9v28l12 9v11H18V80l12-9V43l-10-9z",
  B: "M50 2a8 8 0 0 1 4 15l6 7-15 24 7 5 15-21c6 7 10 14 10 22 0 9-5 16-11 20H34c-6-4-11-11-11-20 0-14 10-25 23-37a8 8 0 0 1 4-15zM18 80h64v11H18z",
  N: "M27 91c0-17 10-25 22-39-8 2-13 4-19 10-3 3-8 3-11 0l-6-6c-2-2-2-6 0-9l19-25 2-16 13 11c26 1 39 28 37 74zM39 30a4 4 0 1 0 .1 0z",
  L: "M50 0 71 42 56 51v8h15v9H56v30H44V68H29v-9h15v-8L29 42z",
  P: "M50 16a15 15 0 0 1 9 27c1 15 7 24 15 32v11H26V75c8-8 14-17 15-32a15 15 0 0 1 9-27z",
  G: star(12, 51, 40),
  S: "M50 0 94 50 50 100 6 50z",
};
const LETTERS = {
  G: "M64 37a19 19 0 1 0 5 14H52",
  S: "M61 37c-4-8-22-8-22 3 0 12 23 7 23 20 0 11-19 12-24 2",
};
const KANJI = {
  K: "玉",
  R: "飛",
  B: "角",
  G: "金",
  S: "銀",
  N: "桂",
  L: "香",
  P: "歩",
  "+R": "龍",
  "+B": "馬",
  "+S": "全",
  "+N": "圭",
  "+L": "杏",
  "+P": "と",
};
const BODY = "M50 4 81 17 92 95H8L19 17z";

const usesKanji = () => preference("pieces") === "kanji";

export function glyph(kind, x, y, size) {
  const placement = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 100})`;
  const letter = kind in LETTERS && svg("path", { class: "cut", d: LETTERS[kind] });
  return svg("g", { transform: placement }, svg("path", { class: "glyph", d: SHAPES[kind] }), letter);
}

/** What names a kind: its kanji, or its glyph. */
export function symbol(kind, y, size) {
  if (!usesKanji()) return glyph(kind.at(-1), 50, y, size);
  return svg("text", { class: "kanji", lang: "ja", x: 50, y: y + 0.4 * size, "font-size": 1.08 * size }, KANJI[kind]);
}

/** `drawFace` gets the height of the face's middle. A kanji piece is of plain wood, and turns as a whole. */
export function wedge({ side, kind }, pointsDown, drawFace) {
  const isPromoted = kind.length > 1;
  const marks = classes(isPromoted && "promoted", kind.endsWith("P") && "small");
  const turn = pointsDown && "rotate(180 50 50)";
  if (usesKanji())
    return picture(
      classes("wooden", marks),
      svg("g", { transform: turn }, svg("path", { class: "body", d: BODY }), drawFace(57)),
    );
  return picture(
    classes(side ? "light" : "dark", marks),
    svg("path", { class: "body", d: BODY, transform: turn }),
    drawFace(pointsDown ? 43 : 57),
    isPromoted && svg("path", { class: "plus", d: `M44 ${pointsDown ? 83 : 17}h12m-6-6v12` }),
  );
}

export function drawPiece(piece, pointsDown = false) {
  return wedge(piece, pointsDown, (middle) => symbol(piece.kind, middle, piece.kind.endsWith("P") ? 50 : 56));
}
