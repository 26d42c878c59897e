// What the tablebase says of each move, and the offer to build it.

import { ask } from "../common/api.js";
import { button, html, setChildren } from "../common/dom.js";
import { counted, labelOf, sentence } from "../common/words.js";

const POLLING = 500;

function valueText({ result, plies, byRepetition }) {
  if (plies !== null) return `${result} in ${counted(plies, "ply", "plies")}`;
  return byRepetition ? `${byRepetition} by repetition` : "open";
}

export class TablebaseValues {
  element = html("div", { class: "card tablebase" });
  #stage;
  #onMove;
  #onBuilt;
  #position = null;
  #timer = null;
  #wasBuilding = false;

  constructor(stage, onMove, onBuilt) {
    [this.#stage, this.#onMove, this.#onBuilt] = [stage, onMove, onBuilt];
  }

  close() {
    clearTimeout(this.#timer);
    this.#position = null;
  }

  update() {
    if (this.#position !== this.#stage.position) this.refresh();
  }

  async refresh({ build = false } = {}) {
    const { game, node, position } = this.#stage;
    clearTimeout(this.#timer);
    this.element.inert = this.#position !== position;
    this.#position = position;
    let state;
    try {
      if (build) await ask("build", { variant: game.variant });
      state = await ask("values", game.question(node));
    } catch (error) {
      state = { fault: error.message, progress: null };
    }
    if (position !== this.#position) return;
    const isBuilding = state.progress !== null;
    if (isBuilding) this.#timer = setTimeout(() => this.refresh(), POLLING);
    else if (this.#wasBuilding || build) this.#onBuilt();
    this.#wasBuilding = isBuilding;
    this.#draw(state, position);
  }

  #draw({ moves, progress, fault }, { turn }) {
    const parts = [
      html(
        "div",
        { class: "heading" },
        html("strong", {}, "Tablebase"),
        moves?.length > 0 && html("span", { class: "muted" }, `values for ${this.#stage.variant.sides[turn]}`),
      ),
    ];
    if (moves) {
      const row = (move) =>
        button(
          [html("span", {}, labelOf(move)), html("b", { class: move.byRepetition ?? move.result }, valueText(move))],
          () => this.#onMove(move),
        );
      parts.push(
        moves.length
          ? html("div", { class: "values" }, moves.map(row))
          : html("p", { class: "muted" }, "The game is over."),
      );
    }
    if (progress !== null) {
      parts.push(
        html(
          "label",
          { class: "building" },
          `Building: ${Math.floor(progress * 100)}%`,
          html("progress", { value: progress }),
        ),
      );
    } else if (!moves) {
      const offer =
        "With the tablebase, each move shows whether it wins or loses, and how soon. It is built once, and takes about 200 MB of disk.";
      parts.push(
        html("p", { class: fault ? "danger" : "muted" }, fault ? sentence(fault) : offer),
        button("Build the tablebase", () => this.refresh({ build: true })),
      );
    }
    this.element.inert = false;
    setChildren(this.element, parts);
  }
}
