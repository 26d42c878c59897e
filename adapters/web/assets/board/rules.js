// The rules panel. The diagrams come from the server, which asks the engine's own rules.

import { html } from "../common/dom.js";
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

export function showRules(variant) {
  const text = html(
    "dl",
    {},
    variant.rules.map(([topic, rule]) => [html("dt", {}, topic), html("dd", {}, rule)]),
  );
  const key =
    variant.hasSliders &&
    html(
      "p",
      { class: "muted" },
      "A green dot is a step or a jump. A blue line of squares goes on as far as the way is clear.",
    );
  const diagrams = html(
    "div",
    { class: "diagrams" },
    Object.entries(variant.steps).map(([kind, each]) => diagram(variant, kind, each)),
  );
  openDialog(`${variant.title} rules`, [text, html("h3", {}, "How the pieces move"), key, diagrams], "roomy rules");
}
