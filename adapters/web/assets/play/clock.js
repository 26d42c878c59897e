// @ts-check
// The two clocks of a game on the page: their faces, and the events that drive the timekeeper.

import { connection, isServerAway, reachServer } from "../common/api.js";
import { classes, html, setChildren } from "../common/dom.js";
import { allTabs } from "../common/storage.js";
import { Timekeeper } from "./timekeeper.js";

/** @import { GameData, MoveNode } from "../common/types.js" */

const TICK = 100;
const ASKING_INTERVAL = 1000;
const LOW = 10_000;
const SHELF_LIFE = 90 * 24 * 3600 * 1000;

/** @param {number} milliseconds */
function face(milliseconds) {
  const seconds = Math.ceil(milliseconds / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (/** @type {number} */ number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}

export function forgetOldClocks() {
  for (const name of allTabs.namesFrom("clock.")) {
    if (Date.now() - allTabs.read(name)?.at > SHELF_LIFE) allTabs.remove(name);
  }
}

/**
 * @typedef {object} Owner
 * @property {() => string | null} id The game's among those kept.
 * @property {(side: number) => void} onFlag
 * @property {() => Promise<void>} catchUp Closes this clock if another tab has kept a newer state of the game.
 * @property {() => void} onHeld The clock has begun or ceased to wait for the player.
 */

export class GameClock {
  /** @type {HTMLElement[]} */
  elements = [0, 1].map(() => html("div", { class: "clock", role: "timer" }));
  #game;
  #control;
  #owner;
  #closing = new AbortController();
  #askedAt = -Infinity;
  #isAsking = false;
  #wasHeld = false;

  /**
   * @param {GameData} game
   * @param {Owner} owner
   */
  constructor(game, owner) {
    this.#game = game;
    this.#control = /** @type {NonNullable<GameData["clock"]>} */ (game.clock);
    this.#owner = owner;
    this.time = this.#timekeeper();
    const { signal } = this.#closing;
    const timer = setInterval(() => this.#tick(), TICK);
    signal.addEventListener("abort", () => clearInterval(timer));
    connection.addEventListener("change", () => isServerAway() && this.time.loseServer(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden && this.time.leave(), { signal });
    window.addEventListener("pagehide", () => this.time.leave(), { signal });
    this.#draw();
  }

  #timekeeper() {
    const name = () => this.#owner.id() && `clock.${this.#owner.id()}`;
    /** @type {import("./timekeeper.js").Shelf} */
    const shelf = {
      read: () => (name() ? allTabs.read(name()) : null),
      write: (time) => name() && allTabs.write(name(), time),
    };
    return new Timekeeper(this.#turn(), shelf, Date.now);
  }

  close() {
    this.#closing.abort();
    this.time.leave();
  }

  get #mover() {
    return this.#game.turnAt(this.#game.end);
  }

  /** @param {number} side */
  #bank(side) {
    const isTimed = (/** @type {MoveNode} */ { note, remarks }) => note.side === side && remarks.clock !== undefined;
    return this.#game.end.path().findLast(isTimed)?.remarks.clock ?? 1000 * this.#control.main;
  }

  #turn() {
    return {
      line: this.#game.end.moves().join(" "),
      bank: this.#bank(this.#mover),
      byoyomi: 1000 * this.#control.byoyomi,
      increment: 1000 * this.#control.increment,
      isEngines: this.#game.levels[this.#mover] > 0,
    };
  }

  /** Each side's main time, which is negative in its byoyomi. */
  mainTimes() {
    return [0, 1].map((side) => this.#bank(side) - (side === this.#mover ? this.time.spent : 0));
  }

  /** Begins an engine's thought, and returns what it is told of its time. */
  allowance() {
    this.time.rethink();
    const { bank, increment, byoyomi } = this.#turn();
    return { left: bank, increment, byoyomi };
  }

  /** The game has gained a move. */
  moved() {
    this.time.move(this.#turn());
    this.#draw();
  }

  /**
   * The game has gone back, and may have become a copy.
   * @param {number[] | null} mainTimes From before, or null if the move is to have its time afresh.
   */
  tookBack(mainTimes) {
    this.time = this.#timekeeper();
    const turn = this.#turn();
    const left = mainTimes?.[this.#mover] ?? Infinity;
    this.time.takeBack(turn, left + turn.byoyomi > 0 ? left : Infinity);
    this.#draw();
  }

  #tick() {
    if (isServerAway()) this.time.leave();
    else if (!this.#game.ending && !document.hidden) {
      this.time.tick();
      if (this.time.isOut || Math.abs(Date.now() - this.#askedAt) >= ASKING_INTERVAL) this.#ask();
    }
    this.#draw();
    const isHeld = this.time.mode === "held";
    if (isHeld === this.#wasHeld) return;
    this.#wasHeld = isHeld;
    this.#owner.onHeld();
  }

  async #ask() {
    const { time } = this;
    if (this.#isAsking) return;
    this.#askedAt = Date.now();
    if (time.isBehind) this.#owner.catchUp();
    if (time.mode === "held") return;
    const confirm = time.vouch();
    this.#isAsking = true;
    const isThere = await reachServer();
    // A loss on time yields to any change that this tab has not seen, even a new name.
    if (isThere && time.isOut) await this.#owner.catchUp();
    this.#isAsking = false;
    if (!isThere || this.#closing.signal.aborted || this.#game.ending || time !== this.time) return;
    confirm();
    if (time.hasFallen) this.#owner.onFlag(this.#mover);
  }

  #draw() {
    const [{ ending }, { byoyomi }, mainTimes] = [this.#game, this.#control, this.mainTimes()];
    this.elements.forEach((element, side) => {
      const [main, isToMove] = [mainTimes[side], side === this.#mover];
      const hasFlagged = isToMove && ending?.reason === "time";
      const isPaused = isToMove && !ending && (this.time.mode !== "running" || isServerAway());
      const shown = hasFlagged ? 0 : Math.max(0, main > 0 ? main : main + 1000 * byoyomi);
      const isLow = shown < LOW && (main <= 0 || !byoyomi || hasFlagged);
      element.className = classes("clock", isToMove && !ending && !isPaused && "running", isLow && "low");
      const remark = isPaused ? "paused" : byoyomi > 0 ? (main > 0 ? `then ${byoyomi} s` : "byoyomi") : "";
      if (element.textContent !== face(shown) + remark)
        setChildren(element, face(shown), remark && html("small", {}, remark));
    });
  }
}
