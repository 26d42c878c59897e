// The count of a list of games, and the buttons that turn its pages.

import { html, iconButton } from "./dom.js";
import { counted } from "./words.js";

export class Pager {
  page = 1;
  #count = html("span", { class: "muted" });
  #previous;
  #next;

  constructor(onTurn) {
    this.#previous = iconButton("back", "Later games", () => onTurn(this.page - 1));
    this.#next = iconButton("forward", "Earlier games", () => onTurn(this.page + 1));
    this.element = html("span", { class: "pager" }, this.#count, this.#previous, this.#next);
  }

  draw({ count, page, pages }) {
    this.page = page;
    this.#count.textContent = counted(count, "game") + (pages > 1 ? `, page ${page} of ${pages}` : "");
    [this.#previous.disabled, this.#next.disabled] = [page === 1, page === pages];
  }
}
