// @ts-check
// The rules of a game's time. What a side had left after each move is in the game; this times the move in hand.
// Time is charged only while a page shows the game and the server answers, so that nobody loses while they cannot move.

/** A longer wait for a tick is a sleeping machine. */
export const LONGEST_TICK = 2000;
/** After a longer break the player may not be at the board, so the clock waits to be started. */
export const LONGEST_BREAK = 60_000;

/** @param {string} line */
const endedAfter = (line) => `${line} over`;

/**
 * The move in hand. Times are in milliseconds.
 * @typedef {object} Turn
 * @property {string} line The moves that led to it.
 * @property {number} bank The main time with which it began.
 * @property {number} byoyomi
 * @property {number} increment
 * @property {boolean} isEngines
 */

/**
 * All the state there is, which the tabs of one game share.
 * @typedef {object} Time
 * @property {string} line The turn that it belongs to.
 * @property {number} serial It rises with each new turn.
 * @property {number} spent
 * @property {number} sure How much of `spent` the server is known to have been there for.
 * @property {number} at The moment of the last tick.
 * @property {"running" | "standing" | "held"} mode The next tick starts one that is standing, but not one that is held.
 */

/** @typedef {{ read: () => Time | null, write: (time: Time) => void }} Shelf */

export class Timekeeper {
  #turn;
  #shelf;
  #now;
  /**
   * For as long as the shelf holds nothing, or a late tick from a tab that had not heard of this turn.
   * @type {Time | null}
   */
  #own = null;

  /**
   * @param {Turn} turn
   * @param {Shelf} shelf
   * @param {() => number} now
   */
  constructor(turn, shelf, now) {
    this.#turn = turn;
    this.#shelf = shelf;
    this.#now = now;
  }

  get #latest() {
    const [shared, own] = [this.#shelf.read(), this.#own];
    return !shared || (own && own.serial > shared.serial) ? own : shared;
  }

  /** @returns {Time} */
  get #time() {
    const [latest, { line }] = [this.#latest, this.#turn];
    if (latest?.line === line) return latest;
    const spent = latest?.line === endedAfter(line) ? latest.spent : 0;
    return { line, serial: (latest?.serial ?? 0) + 1, spent, sure: spent, at: 0, mode: "held" };
  }

  get spent() {
    return this.#time.spent;
  }

  get mode() {
    return this.#time.mode;
  }

  /** Whether another tab has just taken the game elsewhere. */
  get isBehind() {
    const latest = this.#latest;
    return latest !== null && latest.line !== this.#turn.line && this.#now() - latest.at < LONGEST_BREAK;
  }

  /** Whether the flag would fall, if the server turned out to be there. */
  get isOut() {
    return this.#exceeds(this.#time.spent);
  }

  get hasFallen() {
    return this.#exceeds(this.#time.sure);
  }

  /** What is noted on a move that is made now. */
  get timing() {
    const [{ bank, increment }, time] = [this.#turn, Math.round(this.spent)];
    return { time, clock: Math.max(0, bank - time) + increment };
  }

  /**
   * The server tells an engine when to stop, so one that is late has met a fault, which is no result.
   * @param {number} spent
   */
  #exceeds(spent) {
    const { bank, byoyomi, isEngines } = this.#turn;
    return !isEngines && spent > 0 && spent >= bank + byoyomi;
  }

  /** @param {Partial<Time>} change */
  #set(change) {
    this.#own = { ...this.#time, ...change };
    this.#shelf.write(this.#own);
  }

  /**
   * @param {Turn} turn
   * @param {Time["mode"]} mode
   */
  #begin(turn, mode, spent = 0) {
    this.#turn = turn;
    this.#set({ spent, sure: spent, at: this.#now(), mode });
  }

  /** A page shows the game, and knows of no outage. */
  tick() {
    const [{ spent, at, mode }, now] = [this.#time, this.#now()];
    if (mode === "held") return;
    const gap = now - at;
    const charge = mode === "running" && gap > 0 && gap <= LONGEST_TICK ? gap : 0;
    this.#set({ spent: spent + charge, at: now, mode: gap > LONGEST_BREAK ? "held" : "running" });
  }

  /** The page stops showing the game. */
  leave() {
    if (this.mode === "running") this.#set({ mode: "standing" });
  }

  /** Call it on asking the server anything, and the result if an answer comes. */
  vouch() {
    const [turn, { spent }] = [this.#turn, this.#time];
    return () => {
      const time = this.#time;
      if (turn !== this.#turn || time.mode === "held") return;
      this.#set({ sure: Math.max(time.sure, Math.min(spent, time.spent)) });
    };
  }

  /** The server has gone at some moment since its last answer, and an engine's thought with it. */
  loseServer() {
    const spent = this.#turn.isEngines ? 0 : this.#time.sure;
    if (this.#latest?.line === this.#turn.line) this.#set({ spent, sure: spent });
    this.leave();
  }

  /** An engine is asked for this move, perhaps not for the first time. */
  rethink() {
    if (this.mode !== "held") this.#begin(this.#turn, "running");
  }

  hold() {
    if (this.mode !== "held") this.#set({ mode: "held" });
  }

  resume() {
    this.#set({ at: this.#now(), mode: "running" });
  }

  /**
   * Only a person's move starts a clock that is held. An engine's move yields to what another tab has done.
   * @param {Turn} next
   */
  move(next) {
    const { isEngines } = this.#turn;
    if (isEngines && this.isBehind) this.#turn = next;
    else this.#begin(next, isEngines && this.mode === "held" ? "held" : "running");
  }

  /**
   * The side that is to move again gets no main time back, and a fresh byoyomi.
   * @param {Turn} turn
   * @param {number} left The main time that it has now.
   */
  takeBack(turn, left) {
    this.#begin(turn, "running", Math.max(0, turn.bank - Math.max(0, left)));
  }

  end() {
    const { isBehind } = this;
    this.#own = { ...this.#time, mode: "held" };
    const { line, serial } = this.#own;
    if (!isBehind) this.#shelf.write({ ...this.#own, line: endedAfter(line), serial: serial + 1, at: this.#now() });
    this.#shelf = { read: () => null, write: () => {} };
  }
}
