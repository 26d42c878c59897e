import { classes, html } from "../../common/dom.js";
import { counted } from "../../common/words.js";
import { look as shogi } from "../shogi/index.js";
import { drawPiece, drawTile } from "./pieces.js";
import { legend, rules } from "./rules.js";

const blanksOf = ({ pieces }, side) =>
  Object.values(pieces).filter((piece) => piece.side === side && piece.kind === "U").length;

function trayNote(position, side) {
  const blanks = blanksOf(position, side);
  return html(
    "div",
    { class: classes("tray-note", blanks <= 1 && "few") },
    counted(blanks, "blank"),
    html("span", { class: "long" }, " left"),
  );
}

export const look = {
  ...shogi,
  drawPiece,
  drawTile,
  trayNote,
  tip: "Click or drag a piece. A plain one is a blank: it moves as any tile in your pile, and then keeps that tile.",
  rules,
  legend,
};
