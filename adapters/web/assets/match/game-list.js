// A match's games, a page at a time, filtered by result and by reason.

import { ask } from "../common/api.js";
import { classes, html, select, setChildren, setOptions } from "../common/dom.js";
import { notify } from "../common/notices.js";
import { Pager } from "../common/pager.js";
import { thisTab } from "../common/storage.js";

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
  #pager = new Pager((page) => this.#turnTo(page));
  #rows = html("tbody");
  #page = 1;
  #choices = "";
  #latest = null;

  constructor() {
    const tools = html("div", { class: "filters" }, this.#result, this.#reason, this.#pager.element);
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
    if (this.#choices !== String([results, endings])) {
      setOptions(this.#result, results);
      setOptions(this.#reason, endings);
      if (!this.#choices) this.#recallFilter(results, endings);
      this.#choices = String([results, endings]);
    }
    return this.#load();
  }

  #recallFilter(results, endings) {
    const { result, reason, page } = thisTab.read("games") ?? {};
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
    thisTab.write("games", { ...filter, page });
    this.#pager.draw({ count, page, pages });
    setChildren(this.#rows, games.map(row));
  }
}
