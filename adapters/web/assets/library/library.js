// The list of kept games and analyses.

import { ask } from "../common/api.js";
import { button, html, iconButton, select, setChildren } from "../common/dom.js";
import { clearNotice, confirmed } from "../common/notices.js";
import { Pager } from "../common/pager.js";
import { clockText, counted, resultText, sentence, titleOf } from "../common/words.js";
import { allVariants, variantOf } from "../games/index.js";
import { exportDialog } from "./exporting.js";
import { importDialog } from "./importing.js";
import { allUnsent, discardUnsent, sendUnsent } from "./outbox.js";

const PAGE_SIZE = 30;
const KIND_FILTERS = [
  ["game record analysis", "Everything"],
  ["game", "Played here"],
  ["record", "Opened records"],
  ["analysis", "Analyses"],
];

function facts({ variant, kind, ending, plies, date, clock }) {
  const state = ending ? resultText(ending) : kind === "game" && "in progress";
  const reason = ending?.reason?.replaceAll("-", " ");
  const parts = [
    variantOf(variant).title,
    [state, reason].filter(Boolean).join(", "),
    counted(plies, "move"),
    clock && clockText(clock),
    date.replace("T", " ").slice(0, 16),
  ];
  return parts.filter(Boolean).join(" · ");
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
  #pager = new Pager((page) => this.#turnTo(page));
  #unsent = html("div", { class: "card unsent" });
  #list = html("ul", { class: "entries" });
  #footer = html("p", { class: "muted footer" });
  #latest = null;
  #onFocus = () => this.#turnTo(this.#pager.page);

  constructor(variant) {
    this.variant = variant;
    const title = html(
      "div",
      { class: "page-title" },
      html("h1", {}, "Your games"),
      button("Open a record", () => importDialog(variant.name)),
    );
    const filters = html("div", { class: "filters" }, this.#variant, this.#kinds, this.#pager.element);
    this.element = html(
      "div",
      { class: "sheet library" },
      title,
      this.#unsent,
      html("div", { class: "card" }, filters, this.#list),
      this.#footer,
    );
  }

  open() {
    window.addEventListener("focus", this.#onFocus);
    return this.#turnTo(1);
  }

  close() {
    window.removeEventListener("focus", this.#onFocus);
  }

  async #turnTo(wanted) {
    const question = {
      variant: this.#variant.value,
      kinds: this.#kinds.value.split(" "),
      page: wanted,
      size: PAGE_SIZE,
    };
    this.#latest = question;
    await sendUnsent();
    const listing = await ask("library", question);
    if (question !== this.#latest) return;
    const { games, folder, total, most } = listing;
    this.#pager.draw(listing);
    const emptiness = total
      ? "No game fits these filters."
      : "Nothing yet. Every game that you play or analyse will be kept here.";
    setChildren(
      this.#list,
      games.length ? games.map((game) => this.#entry(game)) : html("li", { class: "muted" }, emptiness),
    );
    setChildren(
      this.#footer,
      `${total.toLocaleString("en")} of at most ${most.toLocaleString("en")}, as PGN files in `,
      html("code", {}, folder),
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
    const remove = iconButton("delete", "Delete", () => this.#delete(title, () => ask("delete", { id })));
    if (fault)
      return entry(null, html("strong", {}, title), html("span", { class: "danger" }, sentence(fault)), remove);
    const view = kind === "game" && !ending ? "play" : "analyse";
    const exporting = iconButton("download", "Export", async () => exportDialog((await ask("kept", { id })).game));
    const link = html("a", { href: `#${view}/${variant}/${id}` }, title);
    return entry(variantOf(variant), link, html("span", { class: "muted" }, facts(heading)), [exporting, remove]);
  }

  #unsentEntry({ writer, game }) {
    const actions = [
      iconButton("download", "Export", () => exportDialog(game)),
      iconButton("delete", "Delete", () => this.#delete(titleOf(game), () => discardUnsent(writer))),
    ];
    return entry(
      variantOf(game.variant),
      html("strong", {}, titleOf(game)),
      html("span", { class: "muted" }, game.date.replace("T", " ")),
      actions,
    );
  }

  async #delete(title, remove) {
    if (!(await confirmed("Delete this for good?", "Delete", title))) return;
    await remove();
    clearNotice();
    await this.#turnTo(this.#pager.page);
  }
}
