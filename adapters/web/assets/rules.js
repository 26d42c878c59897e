// The rules panel. The diagrams come from the server, which asks the engine's own rules.

import { ask } from "./api.js";
import { html, setChildren, svg } from "./dom.js";
import { notify, openDialog } from "./notices.js";
import { drawPiece } from "./pieces.js";
import { GAMES, capitalized, pieceName } from "./words.js";

const SHOGI = [
  ["Goal", "Checkmate the enemy king. Sente, with the dark pieces, moves first. A side with no legal move loses."],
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
];
const RULES = {
  shogi: SHOGI,
  bario: [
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
    ...SHOGI,
  ],
  more10: [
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

function diagram(variant, kind, steps) {
  const [wide, tall] = variant === "more10" ? [1, 3] : [2, 2];
  const cells = [];
  for (let up = tall; up >= -tall; up -= 1) {
    for (let across = -wide; across <= wide; across += 1) {
      const reaches = (factor) => steps.some(([x, y]) => x === across * factor && y === up * factor);
      const mark = reaches(1) && html("i", { class: variant !== "more10" && (reaches(2) || reaches(0.5)) && "slides" });
      cells.push(html("span", {}, across || up ? mark : drawPiece(variant, { side: 0, kind })));
    }
  }
  const caption = html(
    "figcaption",
    {},
    drawPiece(variant, { side: 0, kind }),
    capitalized(pieceName(variant, kind)),
    html("span", { class: "muted" }, kind),
  );
  return html("figure", { class: `diagram ${variant}` }, html("div", {}, cells), caption);
}

export async function showRules(variant) {
  try {
    const { steps } = await ask("guide", { variant });
    const text = html(
      "dl",
      {},
      RULES[variant].map(([topic, rule]) => [html("dt", {}, topic), html("dd", {}, rule)]),
    );
    const key =
      variant !== "more10" &&
      html(
        "p",
        { class: "muted" },
        "A green dot is a step or a jump. A blue line of squares goes on as far as the way is clear.",
      );
    const diagrams = html(
      "div",
      { class: "diagrams" },
      Object.entries(steps).map(([kind, each]) => diagram(variant, kind, each)),
    );
    openDialog(`${GAMES[variant]} rules`, [text, html("h3", {}, "How the pieces move"), key, diagrams], "roomy rules");
  } catch (error) {
    notify(error.message);
  }
}

/** MORE10's table of what captures what. */
export function captureChart() {
  const chart = html("div", { class: "captures" });
  const picture = (side, kind) =>
    html(
      "span",
      { role: "img", title: pieceName("more10", kind), "aria-label": pieceName("more10", kind) },
      drawPiece("more10", { side, kind }),
    );
  const takes = () =>
    svg(
      "svg",
      { class: "icon", viewBox: "0 0 24 24", role: "img", "aria-label": "captures" },
      svg("path", { d: "M4 12h15M13 6l6 6-6 6" }),
    );
  const fill = ({ captures }) => {
    const rows = Object.entries(captures).map(([kind, victims]) =>
      html(
        "div",
        {},
        picture(0, kind),
        takes(),
        victims.length > 2 ? "any piece" : victims.map((victim) => picture(1, victim)),
      ),
    );
    setChildren(chart, html("span", { class: "caption" }, "What captures what"), rows);
  };
  // If this fails, so does the board, which says why.
  ask("guide", { variant: "more10" }).then(fill, () => {});
  return chart;
}
