// The two clocks of a game. What a side had left after each move is in the game itself; this times the move in hand.

import { isServerAway } from "../common/api.js";
import { classes, html, setChildren } from "../common/dom.js";

const TICK = 100;
const LOW = 10_000;

function face(milliseconds) {
  const seconds = Math.ceil(milliseconds / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}

export class GameClock {
  elements = [0, 1].map(() => html("div", { class: "clock", role: "timer" }));
  #game;
  #onFlag;
  #spent = 0;
  #lastTick = null;
  #timer = null;

  /** `onFlag` gets the side whose time has run out. The clocks stand until `start`. */
  constructor(game, onFlag) {
    [this.#game, this.#onFlag] = [game, onFlag];
    this.#draw();
  }

  /** The milliseconds of main time with which a side begins its next move. */
  #bank(side) {
    const last = this.#game.end
      .path()
      .findLast(({ note, remarks }) => note.side === side && remarks.clock !== undefined);
    return last?.remarks.clock ?? 1000 * this.#game.clock.main;
  }

  /** What the engine is told, in milliseconds. */
  allowance() {
    const { clock, end } = this.#game;
    const left = this.#bank(this.#game.turnAt(end)) - this.#spent;
    return {
      left: Math.round(Math.max(0, left)),
      increment: 1000 * clock.increment,
      byoyomi: Math.round(Math.max(0, 1000 * clock.byoyomi + Math.min(0, left))),
    };
  }

  /** Starts the clock of the side to move. */
  start() {
    this.stop();
    [this.#spent, this.#lastTick, this.#timer] = [0, performance.now(), setInterval(() => this.#tick(), TICK)];
    this.#draw();
  }

  /** Returns the `time` and `clock` to be noted on the move that is made now. */
  stop() {
    if (this.#timer) this.#count();
    clearInterval(this.#timer);
    this.#timer = null;
    const { left, increment } = this.allowance();
    this.#draw();
    return { time: Math.round(this.#spent), clock: left + increment };
  }

  /** Stops, and shows the clocks as they were after the game's last move. */
  rewind() {
    this.stop();
    this.#spent = 0;
    this.#draw();
  }

  #count() {
    const now = performance.now();
    if (!isServerAway()) this.#spent += now - this.#lastTick;
    this.#lastTick = now;
  }

  #tick() {
    this.#count();
    this.#draw();
    const { left, byoyomi } = this.allowance();
    if (!left && !byoyomi) this.#onFlag(this.#game.turnAt(this.#game.end));
  }

  #draw() {
    const { clock, end, ending } = this.#game;
    this.elements.forEach((element, side) => {
      const isToMove = side === this.#game.turnAt(end);
      const hasFlagged = isToMove && ending?.reason === "time";
      const main = this.#bank(side) - (isToMove ? this.#spent : 0);
      const shown = hasFlagged ? 0 : Math.max(0, main > 0 ? main : main + 1000 * clock.byoyomi);
      const isLow = shown < LOW && (main <= 0 || !clock.byoyomi || hasFlagged);
      element.className = classes("clock", isToMove && this.#timer && "running", isLow && "low");
      const period = clock.byoyomi > 0 && (main > 0 ? `then ${clock.byoyomi} s` : "byoyomi");
      if (element.textContent !== face(shown) + (period || ""))
        setChildren(element, face(shown), period && html("small", {}, period));
    });
  }
}
