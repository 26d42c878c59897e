// The rules panel. The diagrams of the pieces' moves come from the server, which asks the engine's own rules.

import { drawTarget } from "../board/board.js";
import { classes, html } from "../common/dom.js";
import { openDialog } from "../common/notices.js";
import { capitalized } from "../common/words.js";

function diagram(variant, kind, steps) {
  const [wide, tall] = variant.diagramReach;
  const cells = [];
  for (let up = tall; up >= -tall; up -= 1) {
    for (let across = -wide; across <= wide; across += 1) {
      const reaches = (factor) => steps.some(([x, y]) => x === across * factor && y === up * factor);
      const mark = reaches(1) && html("i", { class: variant.hasSliders && (reaches(2) || reaches(0.5)) && "slides" });
      cells.push(html("span", {}, across || up ? mark : variant.drawPiece({ side: 0, kind })));
    }
  }
  const caption = html(
    "figcaption",
    {},
    variant.drawPiece({ side: 0, kind }),
    capitalized(variant.pieces[kind]),
    html("span", { class: "muted" }, kind),
  );
  const grid = html("div", {}, cells);
  grid.style.setProperty("--files", 2 * wide + 1);
  return html("figure", { class: "diagram" }, grid, caption);
}

/** A square as the board would draw it, for a legend. */
export const sampleSquare = (className, ...content) => html("div", { class: classes("square", className) }, content);

function legend(variant) {
  const entries = [
    ...variant.legend(),
    [sampleSquare("", drawTarget(variant, [{}])), "The chosen piece can go here."],
    [
      sampleSquare("", drawTarget(variant, [{ repeats: "loses" }])),
      "This move ends the game by repetition, and not in your favour.",
    ],
    [sampleSquare("last"), "The last move."],
  ];
  return html(
    "div",
    { class: "legend-list" },
    entries.map(([sample, meaning]) => [
      html("div", { class: "sample", "aria-hidden": "true" }, sample),
      html("p", {}, meaning),
    ]),
  );
}

export function showRules(variant) {
  const topics = variant.rules.map(([topic, rule, illustration]) => [
    html("dt", {}, topic),
    html("dd", {}, html("p", {}, rule), illustration?.(variant)),
  ]);
  const key =
    variant.hasSliders &&
    html(
      "p",
      { class: "muted" },
      "A green dot is a step or a jump. A blue line of squares goes on as far as the way is clear.",
    );
  const diagrams = Object.entries(variant.steps).map(([kind, steps]) => diagram(variant, kind, steps));
  const content = [
    html("dl", {}, topics),
    html("h3", {}, "Letters and colours on the board"),
    legend(variant),
    html("h3", {}, "How the pieces move"),
    key,
    html("div", { class: "diagrams" }, diagrams),
  ];
  openDialog(`${variant.title} rules`, content, "roomy rules");
}
