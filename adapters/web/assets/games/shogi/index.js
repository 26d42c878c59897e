import { preference } from "../../common/storage.js";
import { sampleSquare } from "../../rules/rules.js";
import { drawPiece } from "./pieces.js";

export const look = {
  darkSide: 0,
  dots: [30, 33, 57, 60],
  hasKanji: true,
  drawPiece,
  rankLabel(rank) {
    const isJapanese = this.hasJapaneseNotation && preference("notation") === "japanese";
    return isJapanese ? "一二三四五六七八九"["abcdefghi".indexOf(rank)] : rank;
  },
  legend() {
    const sample = (side, kind) => sampleSquare("", this.drawPiece({ side, kind }, side === 1));
    return [
      [sample(0, "P"), "A piece of Sente, who moves first. A piece points away from its owner."],
      [sample(1, "P"), "A piece of Gote."],
      [sample(0, "+S"), "Red means promoted. The move list writes + before the piece's letter."],
    ];
  },
  tip: "Click or drag a piece. What you capture goes to your hand, and can be dropped back on the board.",
  repetitionEnding: () => "The same position stood four times.",
  rules: [
    ["Goal", "Checkmate the enemy king. Sente moves first. A side with no legal move loses."],
    [
      "Drops",
      "A captured piece goes to your hand, unpromoted. Instead of moving, you may drop it on an empty square. Two unpromoted pawns may not share a file, and a dropped pawn may not give checkmate.",
    ],
    [
      "Promotion",
      "A piece that moves into, inside or out of the far three ranks may promote, and turns red. No piece may be dropped or left unpromoted where it could never move again.",
    ],
    [
      "Other endings",
      "The fourth time a position stands is a draw, but a side that gave check throughout loses. With your king and ten other pieces in the far three ranks you may declare a win, if those and your hand make 28 points (27 for Gote): rooks and bishops count 5, the rest 1.",
    ],
  ],
};
