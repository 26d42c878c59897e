import { classes, html } from "../../common/dom.js";
import { counted } from "../../common/words.js";
import { look as shogi } from "../shogi/index.js";
import { drawPiece, drawTile } from "./pieces.js";

const blanksOf = ({ pieces }, side) =>
  Object.values(pieces).filter((piece) => piece.side === side && piece.kind === "U").length;

function trayNote(position, side) {
  const blanks = blanksOf(position, side);
  return html("div", { class: classes("tray-note", blanks <= 1 && "few") }, `${counted(blanks, "blank")} left`);
}

export const look = {
  ...shogi,
  drawPiece,
  drawTile,
  trayNote,
  tip: "Click or drag a piece. A plain one is a blank: it moves as any tile in your pile, and then keeps that tile.",
  rules: [
    [
      "Blanks",
      "This is shogi in which every piece but kings and pawns starts as a blank. To move one, take a tile from your pile, put it on the blank and move it as that piece. That move never promotes. Blank and tile are now a double, an ordinary shogi piece.",
    ],
    ["Check", "A blank attacks every square that some tile in its owner's pile would attack from there."],
    [
      "Reset",
      "When a move leaves either side with no blank on the board, every double on the board returns its tile to its owner's pile. Check is judged after that. Doubles in hand keep their tiles.",
    ],
    ["Captures", "A captured double is yours, tile and all. A captured blank may be dropped on any empty square."],
    ...shogi.rules,
  ],
};
