// Ties the game in a view to its file on the server, and remembers for each tab which game a view shows and where.

import { correctAddress, goTo } from "../common/address.js";
import { Refusal, ask } from "../common/api.js";
import { uniqueName } from "../common/browser.js";
import { pause } from "../common/dom.js";
import { inform, notify } from "../common/notices.js";
import { thisTab } from "../common/storage.js";
import { sentence } from "../common/words.js";
import { Game } from "./game.js";
import { enqueue, receiptOf, sendUnsent, unsentBy } from "./outbox.js";

// The move reaches the board first.
const SAVING_DELAY = 150;
const KINDS = { play: ["game"], analyse: ["analysis", "record"] };

const bookmarkName = (view, variant) => `bookmark.${view}.${variant}`;

// For a browser that stores nothing.
let latest = null;

/** A bookmark has the `id` of a kept game or a `draft` of a new one, and may have `moves` to go to and `flipped`. */
export function setBookmark(view, variant, bookmark) {
  latest = { view, variant, bookmark };
  thisTab.write(bookmarkName(view, variant), bookmark);
}

const bookmarkOf = (view, variant) =>
  latest?.view === view && latest.variant === variant ? latest.bookmark : thisTab.read(bookmarkName(view, variant));

/** Opens a view on a bookmark. With `keeps`, a draft is kept at once and not at its first change; with `reviews`, it is reviewed. `notes` are told. */
export function openIn(view, variant, bookmark) {
  setBookmark(view, variant, bookmark);
  goTo(`#${view}/${variant}${bookmark.id ? `/${bookmark.id}` : ""}`);
}

export class Keeper {
  game = null;
  id = null;
  #view;
  #variant;
  #onReplaced;
  #revision = null;
  #writer = uniqueName();
  #count = 0;
  #place = {};
  #isClosed = false;
  #onFocus = () => document.hidden || this.catchUp();

  /** `onReplaced` is called when `game` has given way to a newer one from another tab. */
  constructor(view, variant, onReplaced) {
    [this.#view, this.#variant, this.#onReplaced] = [view, variant, onReplaced];
  }

  /** Opens the game with this `id`, or else the tab's own, the last one kept or a new one. Returns the place in it. */
  async open(id, createGame) {
    await sendUnsent();
    let bookmark = bookmarkOf(this.#view, this.#variant);
    if (id && id !== bookmark?.id) bookmark = { id };
    try {
      bookmark ??= (await ask("library", { variant: this.#variant, kinds: KINDS[this.#view], page: 1, size: 1 }))
        .games[0];
      if (bookmark) await this.#load(bookmark);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // The tab's own game may have been deleted since, which is no fault.
      if (id || error.status !== 404) notify(error.message);
    }
    if (!this.game) [this.game, bookmark] = [createGame(), {}];
    this.#place = { moves: bookmark.moves, flipped: bookmark.flipped };
    if (bookmark.keeps) this.save();
    if (bookmark.notes?.length) notify(bookmark.notes.map(sentence).join(" "));
    // This ends the view's opening too. The failure of a view that has been left is not shown.
    if (this.#isClosed) throw new Error("the view has been left");
    for (const type of ["focus", "visibilitychange"]) window.addEventListener(type, this.#onFocus);
    return { ...this.#place, reviews: bookmark.reviews };
  }

  async #load({ id, draft, writer }) {
    const refused = unsentBy(writer);
    id = receiptOf(writer)?.id ?? id;
    if (id && !refused) return this.#adopt(await ask("kept", { id }));
    this.game = new Game(await ask("describe", { game: refused?.game ?? draft }));
    if (refused)
      [this.id, this.#revision, this.#writer, this.#count] = [refused.id, refused.revision, writer, refused.count];
  }

  #adopt({ id, revision, game }) {
    this.begin(new Game(game));
    [this.id, this.#revision] = [id, revision];
  }

  close() {
    this.#isClosed = true;
    for (const type of ["focus", "visibilitychange"]) window.removeEventListener(type, this.#onFocus);
  }

  isKept() {
    return Boolean(this.id) || this.#count > 0;
  }

  /** Leaves the present file as it is. The next change begins a new one. */
  begin(game) {
    [this.game, this.id, this.#revision, this.#writer, this.#count] = [game, null, null, uniqueName(), 0];
  }

  /** A bookmark by which another view opens this very game. */
  bookmark() {
    return { ...this.#place, id: this.id, writer: this.#writer, draft: this.id ? null : this.game.toJSON() };
  }

  markPlace(place = this.#place) {
    this.#place = place;
    if (this.#isClosed) return;
    setBookmark(this.#view, this.#variant, this.bookmark());
    correctAddress(`#${this.#view}/${this.#variant}${this.id ? `/${this.id}` : ""}`);
  }

  /**
   * If another tab has changed the file meanwhile, this game becomes a copy. A change that `yields`, which is one
   * that the person did not make, is dropped instead.
   */
  async save({ yields = false } = {}) {
    const [writer, count] = [this.#writer, (this.#count += 1)];
    yields &&= unsentBy(writer)?.yields ?? true;
    enqueue({
      writer,
      count,
      yields,
      id: this.id,
      revision: this.#revision,
      game: structuredClone(this.game.toJSON()),
    });
    this.markPlace();
    await pause(SAVING_DELAY);
    await sendUnsent([writer]);
    const receipt = receiptOf(writer);
    if (!receipt || writer !== this.#writer || this.#isClosed) return;
    if (receipt.isOvertaken) return this.catchUp();
    if (this.id && this.id !== receipt.id)
      inform(
        receipt.wasDeleted
          ? "this game had been deleted, so it is kept anew"
          : "this game has been changed elsewhere, so this one goes on as a copy. Both are in your games",
      );
    [this.id, this.#revision] = [receipt.id, receipt.revision];
    this.markPlace();
  }

  /** Takes over what another tab has kept of this game. */
  async catchUp() {
    const [writer, count] = [this.#writer, this.#count];
    if (!this.id || unsentBy(writer)) return;
    const kept = await ask("kept", { id: this.id }).catch(() => null);
    const known = receiptOf(writer)?.revision ?? this.#revision;
    if (!kept || kept.revision === known || writer !== this.#writer || count !== this.#count || this.#isClosed) return;
    this.#adopt(kept);
    this.#onReplaced();
  }
}
