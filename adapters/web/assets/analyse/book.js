// @ts-check
// The opening book's moves in the position on a stage, with their scores.

import { ask } from "../common/api.js";
import { button, html, setChildren } from "../common/dom.js";
import { scoreText } from "../common/scores.js";
import { labelOf, sentence } from "../common/words.js";

/** @import { Note, StageData } from "../common/types.js" */
/** @typedef {Note & { score: number }} BookMove */

export class BookMoves {
  #list = html("div");
  element = html("div", { class: "card book", hidden: true }, html("strong", {}, "Book"), this.#list);
  #stage;
  #onMove;
  /** @type {StageData["position"]} */
  #position = null;

  /**
   * @param {StageData} stage
   * @param {(move: Note) => void} onMove
   */
  constructor(stage, onMove) {
    this.#stage = stage;
    this.#onMove = onMove;
  }

  update() {
    if (this.#position !== this.#stage.position) this.refresh();
  }

  async refresh() {
    const { game, node, position } = this.#stage;
    if (!position) return;
    this.#position = position;
    // The old moves stay in sight, so that the card does not flicker, but belong to another position.
    this.#list.inert = true;
    /** @type {{ moves: BookMove[], fault?: string }} */
    const { moves, fault } = await ask("book", game.question(node)).catch((error) => ({
      moves: [],
      fault: error.message,
    }));
    if (position !== this.#position) return;
    this.#list.inert = false;
    this.element.hidden = !moves.length && !fault;
    setChildren(
      this.#list,
      moves.map((move) => this.#entry(move)),
      fault && html("p", { class: "danger" }, sentence(fault)),
    );
  }

  /** @param {BookMove} move */
  #entry({ score, ...note }) {
    const { variant } = this.#stage;
    const content = [labelOf(note), " ", html("span", { class: "muted" }, scoreText(variant, score))];
    return button(content, () => this.#onMove(note), { title: `Above zero is good for ${variant.sides[0]}` });
  }
}
