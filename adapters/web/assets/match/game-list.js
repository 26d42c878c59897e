// A match's games, a page at a time, filtered by result and by reason.

import { ask } from "../common/api.js";
import { classes, html, iconButton, select, setChildren, setOptions } from "../common/dom.js";
import { notify } from "../common/notices.js";
import { recall, remember } from "../common/storage.js";
import { counted } from "../common/words.js";

const RESULTS = [
  ["1-0", "First player won"],
  ["0-1", "Second player won"],
  ["1/2-1/2", "Drawn"],
];

function row({ game, first, second, result, reason, plies }) {
  const address = `#match/${game}`;
  const player = (name, hasWon) => html("td", { class: classes("name", hasWon && "winner"), title: name }, name);
  const cells = [
    html("td", {}, html("a", { href: address }, game)),
    player(first, result === "1-0"),
    player(second, result === "0-1"),
    html("td", {}, result.replaceAll("1/2", "½")),
    html("td", {}, reason),
    html("td", {}, plies),
  ];
  return html("tr", { onclick: (event) => event.target.closest("a") || location.assign(address) }, cells);
}

export class GameList {
  #result = select("Result", [], () => this.#turnTo(1));
  #reason = select("Reason", [], () => this.#turnTo(1));
  #count = html("span", { class: "muted" });
  #previous = iconButton("back", "Later games", () => this.#turnTo(this.#page - 1));
  #next = iconButton("forward", "Earlier games", () => this.#turnTo(this.#page + 1));
  #rows = html("tbody");
  #page = 1;
  #choices = "";
  #latest = null;

  constructor() {
    const tools = html(
      "div",
      { class: "filters" },
      this.#result,
      this.#reason,
      html("span", { class: "pager" }, this.#count, this.#previous, this.#next),
    );
    const headings = html(
      "thead",
      {},
      html(
        "tr",
        {},
        ["Game", "First", "Second", "Result", "Reason", "Plies"].map((heading) => html("th", {}, heading)),
      ),
    );
    this.element = html(
      "div",
      { class: "card" },
      tools,
      html("div", { class: "scroller" }, html("table", { class: "games" }, headings, this.#rows)),
    );
  }

  update({ engines, reasons }) {
    const byEngine = engines.flatMap(({ name }) => [
      [`won:${name}`, `${name} won`],
      [`lost:${name}`, `${name} lost`],
    ]);
    const results = [["", "Any result"], ...byEngine, ...RESULTS];
    const endings = [
      ["", "Any reason"],
      ...Object.keys(reasons)
        .sort()
        .map((reason) => [reason, reason]),
    ];
    // Replacing the options would close a menu that is open.
    if (this.#choices !== String(endings)) {
      setOptions(this.#result, results);
      setOptions(this.#reason, endings);
      if (!this.#choices) this.#recallFilter(results, endings);
      this.#choices = String(endings);
    }
    return this.#load();
  }

  #recallFilter(results, endings) {
    const { result, reason, page } = recall("games");
    if (!results.some(([value]) => value === result) || !endings.some(([value]) => value === reason)) return;
    [this.#result.value, this.#reason.value, this.#page] = [result, reason, Number.isInteger(page) ? page : 1];
  }

  #turnTo(page) {
    this.#page = page;
    this.#load().catch((error) => notify(error.message));
  }

  async #load() {
    const filter = (this.#latest = { result: this.#result.value, reason: this.#reason.value, page: this.#page });
    const { count, page, pages, games } = await ask("games", filter);
    if (filter !== this.#latest) return;
    this.#page = page;
    remember("games", { ...filter, page }, { inThisTabOnly: true });
    this.#count.textContent = counted(count, "game") + (pages > 1 ? `, page ${page} of ${pages}` : "");
    [this.#previous.disabled, this.#next.disabled] = [page === 1, page === pages];
    setChildren(this.#rows, games.map(row));
  }
}
