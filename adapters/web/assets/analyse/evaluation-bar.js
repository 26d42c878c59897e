// The bar at the board's edge. Each side's share of it grows with its prospects.

import { html } from "../common/dom.js";
import { outcomeScore, prospects, scoreText } from "../common/scores.js";

export class EvaluationBar {
  #stage;
  #fill = html("div");
  #element = html(
    "div",
    {
      class: "evaluation",
      role: "meter",
      "aria-label": "Evaluation",
      "aria-valuemin": 0,
      "aria-valuemax": 100,
      hidden: true,
    },
    this.#fill,
  );
  #position = null;

  constructor(stage) {
    this.#stage = stage;
    this.#element.classList.add(stage.variant.darkSide ? "first-light" : "first-dark");
    stage.board.element.append(this.#element);
  }

  /** Until the engine speaks, a new position has its review's score, or keeps the last one. */
  update() {
    const { position, node, flipped } = this.#stage;
    this.#element.classList.toggle("flipped", flipped);
    if (position === this.#position) return;
    this.#position = position;
    const score = position.outcome ? outcomeScore(position.outcome) : node.remarks.score;
    if (score !== undefined) this.draw(score);
  }

  /** `score` is the first player's. Null says that none is coming. */
  draw(score) {
    const { position, node, variant } = this.#stage;
    score ??= position.outcome ? outcomeScore(position.outcome) : node.remarks.score;
    this.#element.hidden = score === undefined;
    if (score === undefined) return;
    const share = Math.round(50 + 50 * prospects(variant, score));
    this.#fill.style.height = `${share}%`;
    this.#element.title = scoreText(variant, score);
    this.#element.setAttribute("aria-valuenow", share);
    this.#element.setAttribute("aria-valuetext", this.#element.title);
  }
}
