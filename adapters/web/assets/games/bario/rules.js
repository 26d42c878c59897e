// Bario Shogi's rules, for someone who has never seen the game.

import { drawTarget } from "../../board/board.js";
import { html } from "../../common/dom.js";
import { counted } from "../../common/words.js";
import { sampleSquare } from "../../rules/rules.js";
import { drawScene } from "../../rules/scenes.js";
import { look as shogi } from "../shogi/index.js";

const FULL_PILE = { R: 1, B: 1, G: 2, S: 2, N: 2, L: 2 };
const LONE_BLANK = { start: "4k3u/9/9/9/9/9/4U4/9/K7U b - 1 GNg", files: "76543", ranks: "efgh" };
const BLANK = {
  ...LONE_BLANK,
  frames: [
    { targetsOf: "5g", caption: "With a gold and a knight in the pile, this blank can go wherever either could." },
  ],
};
const DEFINING = {
  ...LONE_BLANK,
  frames: [
    { arrow: "5g4eN", caption: "The blank jumps like a knight…" },
    { moves: ["5g4eN"], caption: "…so the knight tile leaves the pile, and stays on it." },
  ],
};
const RESET = {
  start: "9/9/9/9/k2u5/2+r6/2P1+S4/9/U1K6 b - 1 Gs",
  files: "98765",
  ranks: "efghi",
  frames: [
    { arrow: "9i9hG", caption: "Sente defines the last blank…" },
    { moves: ["9i9hG"], caption: "…and every tile goes home. The red ones are promoted no longer." },
  ],
};

const pileList = (variant) =>
  html(
    "ul",
    { class: "pile-list" },
    Object.entries(FULL_PILE).map(([kind, count]) =>
      html("li", {}, variant.drawTile(kind), `${counted(count, variant.pieces[kind])} (${kind})`),
    ),
  );

export const rules = [
  [
    "Goal",
    "Checkmate the enemy king, as in shogi. Sente moves first, and a side with no legal move loses. What is new is that your pieces, all but the king and the pawns, begin as blanks: you decide what each is when you first move it.",
  ],
  ["The pile", "Each side begins with ten blanks on the board, and beside it a pile of ten tiles:", pileList],
  [
    "Blanks",
    "A blank can move as any tile in its owner's pile, and it attacks, and gives check, as all of them at once. With an empty pile it neither moves nor attacks.",
    (variant) => drawScene(variant, BLANK),
  ],
  [
    "Defining",
    "To move a blank, put a tile from your pile on it, and move it as that piece. That move never promotes. Blank and tile are now a double, which is an ordinary shogi piece.",
    (variant) => drawScene(variant, DEFINING),
  ],
  [
    "Reset",
    "When a move leaves either side with no blank on the board, every double on the board, of both sides, returns its tile to its owner's pile and is a blank again. That undoes its promotion too. Kings, pawns, promoted pawns and pieces in hand stay as they are. Check is judged after the reset.",
    (variant) => drawScene(variant, RESET),
  ],
  [
    "Captures",
    "A captured double is yours, tile and all. A captured blank stays a blank, and may be dropped on any empty square.",
  ],
  ...shogi.rules.slice(1),
];

/** `this` is the variant. */
export function legend() {
  const piece = (kind, side = 0) => this.drawPiece({ side, kind }, side === 1);
  const threat = html("span", { class: "threat" }, this.drawTile("L"));
  return [
    [
      sampleSquare("", piece("U")),
      "A plain piece is a blank. The move list calls it U, and names its new tile after =, as in U2h-7h=R.",
    ],
    [sampleSquare("", piece("S")), "A yellow tile on a piece makes it a double."],
    ...shogi.legend.call(this),
    [
      sampleSquare("", drawTarget(this, [{ becomes: "R" }, { becomes: "G" }])),
      "The letters are the tiles that take the chosen blank here: R rook, B bishop, G gold, S silver, N knight, L lance.",
    ],
    [sampleSquare("", drawTarget(this, [{ resets: true }])), "Orange: this move causes a reset."],
    [
      sampleSquare("checker", piece("U", 1), threat),
      "A dashed red tile: the blank gives check, since that tile is in its owner's pile.",
    ],
  ];
}
