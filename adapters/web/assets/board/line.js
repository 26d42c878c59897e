// A first position and the moves from it. A line never changes; each method returns a new one.
// Its moves are the server's notes, which have at least `usi`, `label`, `side` and `reset`.

import { ask } from "../common/api.js";

export class Line {
  constructor(variant, start = "startpos", notes = []) {
    Object.assign(this, { variant, start, notes });
  }

  /** Rebuilds a line from what `saved()` gave. */
  static async restore(variant, { start = "startpos", moves = [] }) {
    return new Line(variant, start, (await ask("notes", { variant, start, moves })).notes);
  }

  get length() {
    return this.notes.length;
  }

  saved() {
    return { start: this.start, moves: this.notes.map((note) => note.usi) };
  }

  upTo(ply) {
    return new Line(this.variant, this.start, this.notes.slice(0, ply));
  }

  plus(notes) {
    return new Line(this.variant, this.start, [...this.notes, ...notes]);
  }

  /** The way in which the server is told of a game. */
  question() {
    return { variant: this.variant, ...this.saved() };
  }

  /** As a USI `position` command. */
  command() {
    const { start, moves } = this.saved();
    return [
      "position",
      start === "startpos" ? start : `sfen ${start}`,
      ...(moves.length ? ["moves", ...moves] : []),
    ].join(" ");
  }
}
