// Draws the pieces. Every glyph fills a box of 100 by 100, and stays upright whichever way its piece points.

import { classes, svg } from "./dom.js";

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
  U: "M38 34l15-10v52",
  D: "M34 37c2-18 33-17 32 2-1 13-22 22-32 36h34",
  T: "M35 31c8-12 31-8 30 6-1 9-9 12-17 12 10 0 19 3 19 13 0 16-25 19-34 6",
};
const BODY = "M50 4 81 17 92 95H8L19 17z";
export const TILES = "RBGSNL";

function glyph(kind, x, y, size) {
  const placement = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 100})`;
  const letter = "GS".includes(kind) && svg("path", { class: "cut", d: LETTERS[kind] });
  return svg("g", { transform: placement }, svg("path", { class: "glyph", d: SHAPES[kind] }), letter);
}

function tile(kind, y, size) {
  const face = svg("rect", {
    class: "face",
    x: 50 - size / 2,
    y: y - size / 2,
    width: size,
    height: size,
    rx: size / 7,
  });
  return svg("g", { class: "tile" }, face, glyph(kind, 50, y, size * 0.8));
}

const picture = (className, ...parts) =>
  svg("svg", { class: className, viewBox: "0 0 100 100", "aria-hidden": "true" }, parts);

function more10Piece(side, kind) {
  const face =
    kind === "K"
      ? glyph(kind, 50, 48, 42)
      : svg("path", { class: "numeral", d: LETTERS[kind], transform: "translate(14 14) scale(.72)" });
  const discs = [
    svg("circle", { class: "body", cx: 50, cy: 50, r: 44 }),
    svg("circle", { class: "inlay", cx: 50, cy: 50, r: 34 }),
  ];
  return picture(classes("piece", side ? "dark" : "light", `type-${kind}`), discs, face);
}

/** `pointsDown` is for the pieces of the player at the top. */
export function drawPiece(variant, { side, kind }, pointsDown = false) {
  if (variant === "more10") return more10Piece(side, kind);
  const [base, isPromoted, middle] = [kind.at(-1), kind.length > 1, pointsDown ? 43 : 57];
  const body = svg("path", { class: "body", d: BODY, transform: pointsDown && "rotate(180 50 50)" });
  let face = null;
  if (variant === "bario" && TILES.includes(base)) face = tile(base, middle, 56);
  else if (base !== "U") face = glyph(base, 50, middle, base === "P" ? 50 : 56);
  const plus = isPromoted && svg("path", { class: "plus", d: `M44 ${pointsDown ? 83 : 17}h12m-6-6v12` });
  return picture(
    classes("piece", side ? "light" : "dark", isPromoted && "promoted", base === "P" && "small"),
    body,
    face,
    plus,
  );
}

/** A Bario tile by itself. */
export const drawTile = (kind) => picture(classes("piece", kind.length > 1 && "promoted"), tile(kind.at(-1), 50, 84));
