// The list of kept games and analyses, and the bin.

import { ask } from "../common/api.js";
import { button, html, iconButton, select, setChildren } from "../common/dom.js";
import { host } from "../common/host.js";
import { clearNotice, confirmed, inform } from "../common/notices.js";
import { Pager } from "../common/pager.js";
import { thisTab } from "../common/storage.js";
import { clockText, counted, playersText, resultText, sentence, titleOf } from "../common/words.js";
import { allVariants, variantOf } from "../games/index.js";
import { downloadAll } from "./archive.js";
import { exportDialog } from "./exporting.js";
import { Game } from "./game.js";
import { importDialog } from "./importing.js";
import { allUnsent, discardUnsent, enqueue, sendUnsent } from "./outbox.js";
import { renameDialog } from "./renaming.js";

const PAGE_SIZE = 30;
const KIND_FILTERS = [
  ["game record analysis", "Everything"],
  ["game", "Played here"],
  ["record", "Opened records"],
  ["analysis", "Analyses"],
];

function facts(heading) {
  const { variant, kind, ending, plies, date, clock, tags, players, start } = heading;
  const state = ending ? resultText(ending) : kind === "game" && "in progress";
  const reason = ending?.reason?.replaceAll("-", " ");
  const parts = [
    tags.Title && players.some(Boolean) && playersText(heading),
    tags.Event,
    variantOf(variant).title,
    [state, reason].filter(Boolean).join(", "),
    counted(plies, "move"),
    clock && clockText(clock),
    date.replace("T", " ").slice(0, 16),
  ];
  return [html("span", { class: "muted" }, parts.filter(Boolean).join(" · ")), start && html("code", {}, start)];
}

function entry(variant, title, remark, actions) {
  const emblem = variant && variant.drawPiece({ side: 0, kind: variant.emblem });
  return html("li", {}, emblem, html("div", {}, title, remark), html("div", { class: "actions" }, actions));
}

export class LibraryView {
  #variant = select("Game", [["", "All games"], ...allVariants().map(({ name, title }) => [name, title])], () =>
    this.#turnTo(1),
  );
  #kinds = select("Kind", KIND_FILTERS, () => this.#turnTo(1));
  #search = html("input", {
    type: "search",
    placeholder: "Name, player, event or date",
    "aria-label": "Search",
    oninput: () => this.#turnTo(1),
  });
  #inBin = false;
  #heading = html("h1");
  #binButton = button("Bin", () => this.#showBin(!this.#inBin));
  #purge = button("Empty the bin", () => this.#emptyBin(), { hidden: true });
  #download = button("Download all", downloadAll, { hidden: true, title: "As a zip file, which Open takes back" });
  #bin = null;
  #pager = new Pager((page) => this.#turnTo(page));
  #unsent = html("div", { class: "card unsent" });
  #list = html("ul", { class: "entries" });
  #footer = html("p", { class: "muted footer" });
  #latest = null;
  #onFocus = () => this.#turnTo(this.#pager.page);

  constructor(variant) {
    this.variant = variant;
    // By a double-click's second click, another game may have moved under the pointer.
    this.#list.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), { capture: true });
    const title = html(
      "div",
      { class: "page-title" },
      this.#heading,
      this.#purge,
      this.#binButton,
      this.#download,
      button("Open a record", () => importDialog(variant.name)),
    );
    const filters = html("div", { class: "filters" }, this.#search, this.#variant, this.#kinds, this.#pager.element);
    this.element = html(
      "div",
      { class: "sheet library" },
      title,
      this.#unsent,
      html("div", { class: "card" }, filters, this.#list),
      this.#footer,
      host.omissions(),
    );
  }

  open() {
    window.addEventListener("focus", this.#onFocus);
    const { variant = "", kinds = KIND_FILTERS[0][0], search = "", page = 1 } = thisTab.read("library") ?? {};
    [this.#variant.value, this.#kinds.value, this.#search.value] = [variant, kinds, search];
    return this.#turnTo(page);
  }

  close() {
    window.removeEventListener("focus", this.#onFocus);
  }

  async #turnTo(wanted) {
    const question = {
      variant: this.#variant.value,
      kinds: this.#kinds.value.split(" "),
      search: this.#search.value,
      inBin: this.#inBin,
      page: wanted,
      size: PAGE_SIZE,
    };
    this.#latest = question;
    if (!this.#inBin) thisTab.write("library", { ...question, kinds: this.#kinds.value });
    await sendUnsent();
    const listing = await ask("library", question);
    if (question !== this.#latest) return;
    const { games, folder, total, most, bin } = listing;
    this.#bin = bin;
    this.#heading.textContent = this.#inBin ? "Bin" : "Your games";
    this.#binButton.textContent = this.#inBin ? "Back to your games" : `Bin (${bin.count.toLocaleString("en")})`;
    this.#purge.hidden = !this.#inBin || !bin.count;
    this.#download.hidden = this.#inBin || !total;
    this.#pager.draw(listing);
    const emptiness = total
      ? "No game fits these filters."
      : this.#inBin
        ? "The bin is empty."
        : "Nothing yet. Every game that you play or analyse will be kept here.";
    setChildren(
      this.#list,
      games.length ? games.map((game) => this.#entry(game)) : html("li", { class: "muted" }, emptiness),
    );
    setChildren(
      this.#footer,
      this.#inBin
        ? "Deleted games wait until you empty the bin, in "
        : `${total.toLocaleString("en")} of at most ${most.toLocaleString("en")}, as PGN files in `,
      host.isSite ? "this browser. Clearing its data for this site removes them." : html("code", {}, folder),
    );
    const unsent = allUnsent().map((change) => this.#unsentEntry(change));
    setChildren(
      this.#unsent,
      unsent.length > 0 && [
        html("strong", { class: "danger" }, "Not kept yet, and only in this browser"),
        html("ul", { class: "entries" }, unsent),
      ],
    );
  }

  #entry(heading) {
    const { id, variant, kind, ending, fault } = heading;
    const title = fault ? id : titleOf(heading);
    const [remove, restore] = ["delete", "restore"].map((route) => () => ask(route, { id }));
    const action = this.#inBin
      ? button("Restore", () => this.#change(restore))
      : iconButton("delete", "Delete", () => this.#delete(`“${title}” is in the bin`, remove, restore));
    if (fault)
      return entry(null, html("strong", {}, title), html("span", { class: "danger" }, sentence(fault)), action);
    if (this.#inBin) return entry(variantOf(variant), html("strong", {}, title), facts(heading), action);
    const view = kind === "game" && !ending ? "play" : "analyse";
    const renaming = iconButton("rename", "Rename", () => renameDialog(heading, () => this.#turnTo(1)));
    const exporting = iconButton("download", "Export", async () =>
      exportDialog(new Game((await ask("kept", { id })).game).toJSON()),
    );
    const link = html("a", { href: `#${view}/${variant}/${id}` }, title);
    return entry(variantOf(variant), link, facts(heading), [renaming, exporting, action]);
  }

  #unsentEntry(change) {
    const { writer, game } = change;
    const discard = async () => {
      const explanation = "It was never kept, so it cannot go to the bin.";
      if (!(await confirmed(`Delete “${titleOf(game)}”?`, "Delete", explanation))) return;
      this.#delete(
        `“${titleOf(game)}” is deleted`,
        () => discardUnsent(writer),
        () => enqueue(change),
      );
    };
    const actions = [
      iconButton("download", "Export", () => exportDialog(game)),
      iconButton("delete", "Delete", discard),
    ];
    return entry(
      variantOf(game.variant),
      html("strong", {}, titleOf(game)),
      html("span", { class: "muted" }, game.date.replace("T", " ")),
      actions,
    );
  }

  async #change(action) {
    await action();
    clearNotice();
    await this.#turnTo(this.#pager.page);
  }

  async #delete(news, remove, undo) {
    await this.#change(remove);
    inform(news, ["Undo", () => this.#change(undo)]);
  }

  #showBin(inBin) {
    this.#inBin = inBin;
    [this.#variant.value, this.#kinds.value, this.#search.value] = ["", KIND_FILTERS[0][0], ""];
    return inBin ? this.#turnTo(1) : this.open();
  }

  async #emptyBin() {
    const { count, latest } = this.#bin;
    if (await confirmed(`Delete ${counted(count, "game")} for good?`, "Delete", "This cannot be undone."))
      await this.#change(() => ask("purge", { latest }));
  }
}
