// A line of play on a board, with the trays, the status and the move list. Playing, analysing and replaying share it.

import { ask } from "../common/api.js";
import { classes, html, icon, setChildren } from "../common/dom.js";
import { clearNotice, notify } from "../common/notices.js";
import { checkText, counted, endingText, moveText } from "../common/words.js";
import { animateReset, endFlourishes, slide } from "./animation.js";
import { Board } from "./board.js";
import { MoveInput } from "./input.js";
import { Line } from "./line.js";
import { MoveList } from "./moves.js";
import { drawTray } from "./tray.js";

const NARROW = 5;
const STEP_KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/**
 * The owner has `names()`, `mayMove()`, `onMove(move, wasDragged)` and `onChange()`, and may have
 * `ending()` for an end that the position does not show, and `headline()` for whose turn it is.
 */
export class Stage {
  ply = 0;
  position = null;
  flipped = false;
  arrows = [];
  status = html("div", { class: "status", role: "status" });
  #board;
  #trays = [html("div", { class: "tray top" }), html("div", { class: "tray bottom" })];
  #facts;
  #owner;
  #input;
  #selection = [];
  #wanted = null;
  #isClosed = false;

  constructor(variant, owner) {
    this.variant = variant;
    this.line = new Line(variant.name);
    this.#owner = owner;
    this.#board = new Board(variant);
    this.#facts = variant.createFacts();
    const shape = [
      variant.files.length < NARROW && "narrow",
      variant.hand.length && "with-hands",
      variant.pile.length && "with-piles",
    ];
    this.element = html(
      "section",
      { class: classes("stage", ...shape) },
      this.#trays[0],
      this.#board.element,
      this.#facts?.element,
      this.#trays[1],
    );
    this.element.style.setProperty("--files", variant.files.length);
    this.element.style.setProperty("--ranks", variant.ranks.length);
    const onSelect = (moves) => {
      this.#selection = moves;
      if (this.position) this.drawStatus();
    };
    this.#input = new MoveInput(
      variant,
      this.element,
      this.#board,
      (move, wasDragged) => owner.onMove(move, wasDragged),
      onSelect,
    );
    this.moveList = new MoveList({
      onJump: (ply) => this.jump(ply),
      onStep: (plies) => this.step(plies),
      onFlip: () => this.flip(),
    });
  }

  get isAtEnd() {
    return this.ply === this.line.length;
  }

  get outcome() {
    return (this.isAtEnd && this.#owner.ending?.()) || this.position.outcome;
  }

  close() {
    this.#isClosed = true;
  }

  /** Shows a line after so many plies, unless something else is asked for meanwhile. The last move may be bare. */
  async show(line, ply = line.length, { wasDragged = false } = {}) {
    const wanted = (this.#wanted = { line, ply });
    let position;
    try {
      position = await ask("position", line.upTo(ply).question());
    } catch (error) {
      if (wanted !== this.#wanted || this.#isClosed) return;
      this.#wanted = null;
      notify(error.message, ["Try again", () => this.show(line, ply)]);
      if (this.position) this.draw();
      return;
    }
    if (wanted !== this.#wanted || this.#isClosed) return;
    const isNextMove = this.position && ply === this.ply + 1 && line.notes[ply - 2] === this.line.notes[ply - 2];
    const origin = isNextMove && this.#originOf(position.last);
    if (ply && !line.notes[ply - 1].label) line = line.upTo(ply - 1).plus([position.last]);
    Object.assign(this, { line, ply, position, arrows: [] });
    this.#wanted = null;
    clearNotice();
    this.draw();
    if (isNextMove) this.#animate(position.last, !wasDragged && origin);
    this.#owner.onChange();
  }

  /** Plays a move in the position shown. Whatever followed it is dropped. */
  extend(move, wasDragged) {
    return this.show(this.line.upTo(this.ply).plus([{ usi: move.usi }]), this.ply + 1, { wasDragged });
  }

  jump(goal) {
    const { line, ply } = this.#wanted ?? this;
    goal = Math.max(0, Math.min(goal, line.length));
    // A move that is on its way must not be lost.
    if (goal !== ply && line === this.line) this.show(line, goal);
  }

  step(plies) {
    this.jump((this.#wanted ?? this).ply + plies);
  }

  flip() {
    if (!this.position) return;
    this.flipped = !this.flipped;
    this.draw();
    this.#owner.onChange();
  }

  /** Returns whether the key meant something here. */
  press(key) {
    if (key in STEP_KEYS) this.step(STEP_KEYS[key]);
    else if (key.toLowerCase() === "f") this.flip();
    else if (key === "Escape") this.#input.cancel();
    else return false;
    return true;
  }

  draw() {
    const { position, flipped, outcome } = this;
    const names = this.#owner.names();
    endFlourishes(this.#board);
    this.#board.draw(position, flipped);
    this.drawArrows(this.arrows);
    this.#trays.forEach((tray, place) => {
      const side = place ? Number(flipped) : Number(!flipped);
      drawTray(tray, this.variant, position, side, { name: names[side], isAtTop: !place, isOver: Boolean(outcome) });
    });
    this.#facts?.draw(position);
    this.moveList.draw(this.line.notes, this.ply);
    this.element.dataset.ply = this.ply;
    this.#input.offer(position, !outcome && this.#owner.mayMove() ? position.moves : [], flipped);
  }

  drawArrows(arrows) {
    this.arrows = arrows;
    this.#board.drawArrows(arrows, this.position?.turn);
  }

  drawStatus() {
    const { position, outcome } = this;
    const turn = this.#owner.headline?.() ?? `${this.variant.sides[position.turn]} to move`;
    const [headline, explanation] = outcome ? endingText(this.variant, outcome, this.#owner.names()) : [turn];
    const remarks = [explanation && html("span", {}, explanation), ...this.#remarks()].filter(Boolean);
    if (!remarks.length && position.last)
      remarks.push(html("span", { class: "muted" }, moveText(this.variant, position.last, this.#owner.names())));
    this.status.classList.toggle("over", Boolean(outcome));
    setChildren(
      this.status,
      html("strong", {}, headline),
      html(
        "p",
        {},
        remarks.map((remark) => [remark, " "]),
      ),
    );
  }

  *#remarks() {
    const { position } = this;
    const warning = (...content) => html("span", { class: "warning" }, content);
    if (position.checkers.length) yield html("span", { class: "danger" }, checkText(this.variant, position));
    const resetting = this.#selection.filter((move) => move.resets).length;
    if (resetting) {
      const which = resetting === this.#selection.length ? "Any move of this piece" : "A marked move";
      yield warning(icon("reset"), `${which} causes a reset: every double loses its tile.`);
    } else if (position.last?.reset.length) {
      yield warning(icon("reset"), `Reset: ${counted(position.last.reset.length, "tile")} went back.`);
    }
    const repeats = this.#selection.find((move) => move.repeats)?.repeats;
    if (repeats) yield html("span", { class: "danger" }, `The move marked ! ${repeats} by repetition.`);
    if (!this.#facts && position.repetitions > 1 && !position.outcome) {
      yield warning(
        `This position has stood ${position.repetitions} times; the game ends at ${this.variant.repetitionLimit}.`,
      );
    }
  }

  #trayOf(side) {
    return this.#trays.find((tray) => tray.dataset.side === String(side));
  }

  #originOf({ from, side }) {
    return from ? this.#board.squares.get(from) : this.#trayOf(side);
  }

  #animate({ to, reset }, origin) {
    if (origin) slide(origin, this.#board.squares.get(to));
    const slotOf = ({ side, kind }) => this.#trayOf(side).querySelector(`.pile [data-kind="${kind.at(-1)}"]`);
    if (reset.length) animateReset(this.variant, this.#board, reset, slotOf);
  }
}
