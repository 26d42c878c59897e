// What stands beside MORE10's board: what captures what, and how often the position has stood.

import { classes, html, setChildren, svg } from "../../common/dom.js";
import { times } from "../../common/words.js";

function captureChart(variant) {
  const picture = (side, kind) => {
    const name = variant.pieces[kind];
    return html("span", { role: "img", title: name, "aria-label": name }, variant.drawPiece({ side, kind }));
  };
  const takes = () =>
    svg(
      "svg",
      { class: "icon", viewBox: "0 0 24 24", role: "img", "aria-label": "captures" },
      svg("path", { d: "M4 12h15M13 6l6 6-6 6" }),
    );
  const rows = Object.entries(variant.captures).map(([kind, victims]) =>
    html(
      "div",
      {},
      picture(0, kind),
      takes(),
      victims.length > 2 ? "any piece" : victims.map((victim) => picture(1, victim)),
    ),
  );
  return html("div", { class: "captures" }, html("span", { class: "caption" }, "What captures what"), rows);
}

export function createFacts() {
  const counter = html("div", { class: "repetitions" });
  const draw = ({ repetitions }) => {
    const pips = [1, 2, 3].map((count) => html("i", { class: classes(count <= repetitions && "filled") }));
    setChildren(counter, html("span", { class: "pips" }, pips), `This position has stood ${times(repetitions)}.`);
    counter.classList.toggle("few", repetitions > 1);
  };
  return { element: html("div", { class: "facts" }, captureChart(this), counter), draw };
}
