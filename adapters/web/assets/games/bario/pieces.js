// Blanks, tiles and doubles. Kings and pawns are shogi's.

import { svg } from "../../common/dom.js";
import { picture } from "../plain.js";
import { drawPiece as drawShogiPiece, symbol, wedge } from "../shogi/pieces.js";

function tile(kind, y, size) {
  const face = svg("rect", {
    class: "face",
    x: 50 - size / 2,
    y: y - size / 2,
    width: size,
    height: size,
    rx: size / 7,
  });
  return svg("g", { class: "tile" }, face, symbol(kind, y, size * 0.8));
}

export function drawPiece(piece, pointsDown = false) {
  const base = piece.kind.at(-1);
  if ("KP".includes(base)) return drawShogiPiece(piece, pointsDown);
  return wedge(piece, pointsDown, (middle) => base !== "U" && tile(piece.kind, middle, 56));
}

export const drawTile = (kind) => picture(kind.length > 1 && "promoted", tile(kind, 50, 84));
