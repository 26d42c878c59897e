// A game on a board, with the trays, the status and the move list. Playing, analysing and replaying share it.

import { ask, connection, isServerAway } from "../common/api.js";
import { html, icon, setChildren } from "../common/dom.js";
import { inform, notify, retract } from "../common/notices.js";
import { checkText, counted, endingText, moveText, sentence, times } from "../common/words.js";
import { animateReset, endFlourishes, slide } from "./animation.js";
import { Board } from "./board.js";
import { MoveInput } from "./input.js";
import { MoveList } from "./moves.js";
import { drawTray, stageElement } from "./tray.js";

const STEP_KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/**
 * The owner has `names()`, `mayMove()`, `onMove(move, wasDragged)` and `onChange()`. It may have `headline()` for
 * whose turn it is, `remark()` for more to say of the position, and `clockOf(side)` for an element in a tray.
 */
export class Stage {
  game = null;
  node = null;
  position = null;
  flipped = false;
  status = html("div", { class: "status", role: "status" });
  #trays = [html("div", { class: "tray top" }), html("div", { class: "tray bottom" })];
  #arrows = new Map();
  #facts;
  #owner;
  #input;
  #selection = [];
  #obstacle = null;
  #wanted = null;
  #isClosed = false;
  #onConnection = () => this.#showUnanswered();

  constructor(variant, owner, { showsVariations = false } = {}) {
    [this.variant, this.#owner, this.board, this.#facts] = [variant, owner, new Board(variant), variant.createFacts()];
    this.element = stageElement(variant, this.#trays[0], this.board.element, this.#facts?.element, this.#trays[1]);
    this.#input = new MoveInput(variant, this.element, this.board, {
      onMove: (move, wasDragged) => owner.onMove(move, wasDragged),
      onSelect: (moves) => {
        [this.#selection, this.#obstacle] = [moves, null];
        if (this.position) this.drawStatus();
      },
      onStuck: (place, target) => this.#explain(place, target),
    });
    this.moveList = new MoveList({
      onJump: (node) => this.jump(node),
      onStep: (plies) => this.step(plies),
      onFlip: () => this.flip(),
      showsVariations,
    });
    connection.addEventListener("change", this.#onConnection);
  }

  get isAtEnd() {
    return this.node === this.game.end;
  }

  get outcome() {
    return (this.isAtEnd && this.game.ending) || this.position.outcome;
  }

  /** Where the stage stands, in the form of a bookmark. */
  get place() {
    return { moves: this.node.moves(), flipped: this.flipped };
  }

  close() {
    this.#isClosed = true;
    connection.removeEventListener("change", this.#onConnection);
  }

  /** Shows a node of a game, unless something else is asked for meanwhile. Returns its position either way. */
  async show(game, node, { wasDragged = false } = {}) {
    const wanted = (this.#wanted = { game, node });
    // The position on the board is about to go, so no move may be made in it.
    if (this.position) this.#input.withdraw();
    this.#showUnanswered();
    let position;
    try {
      position = await ask("position", game.question(node));
    } catch (error) {
      if (!this.position) throw error;
      if (wanted !== this.#wanted || this.#isClosed) return;
      this.#wanted = null;
      if (node.parent && !node.note.label) game.remove(node);
      notify(error.message, null, "position");
      if (wanted.before) Object.assign(this, wanted.before);
      return this.draw();
    }
    if (node.parent) node.note = position.last;
    if (this.#isClosed) return;
    if (wanted !== this.#wanted) return position;
    retract("position");
    const isNextMove = this.position && node.parent === this.node;
    const origin = isNextMove && !wasDragged && this.#originOf(position.last);
    Object.assign(this, { game, node, position });
    this.#wanted = null;
    this.#arrows.clear();
    this.draw();
    if (isNextMove) this.#animate(position.last, origin);
    this.#owner.onChange();
    return position;
  }

  /** Only the server knows all that a move does. While it is away, the piece alone goes to its square. */
  #showUnanswered() {
    const { game, node } = this.#wanted ?? {};
    if (!isServerAway() || !this.position || game !== this.game || node.parent !== this.node) return;
    const { from, to, drop, becomes, promotion, side } = node.note;
    const { [from]: moved, ...pieces } = this.position.pieces;
    pieces[to] = { side, kind: drop ?? becomes ?? (promotion ? "+" : "") + moved.kind };
    const last = { kind: drop ?? moved.kind, reset: [], ...node.note };
    this.#wanted.before = { node: this.node, position: this.position };
    this.node = node;
    this.position = { ...this.position, pieces, last, turn: 1 - side, checkers: [], repetitions: 1, moves: [] };
    this.#arrows.clear();
    this.draw();
  }

  jump(node) {
    const { game, node: present } = this.#wanted ?? this;
    if (game === this.game && node !== present && !isServerAway()) this.show(game, node);
  }

  step(plies) {
    const { game, node } = this.#wanted ?? this;
    if (!game) return;
    const line = plies > 0 ? [node, ...game.lineAfter(node)] : [...node.path().reverse(), game.root];
    this.jump(line[Math.min(Math.abs(plies), line.length - 1)]);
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
    if (!this.position) return;
    const { position, flipped, outcome } = this;
    const names = this.#owner.names();
    const focused = this.element.contains(document.activeElement) && document.activeElement.dataset.place;
    endFlourishes(this.board);
    this.board.draw(position, flipped);
    this.drawArrows();
    this.#trays.forEach((tray, place) => {
      const side = place ? Number(flipped) : Number(!flipped);
      const clock = this.#owner.clockOf?.(side);
      drawTray(tray, this.variant, position, side, {
        name: names[side],
        clock,
        isAtTop: !place,
        isOver: Boolean(outcome),
      });
    });
    this.#facts?.draw(position);
    this.drawMoves();
    this.element.dataset.ply = this.node.ply;
    this.#input.offer(
      position,
      !this.#wanted && !position.outcome && this.#owner.mayMove() ? position.moves : [],
      flipped,
    );
    if (focused) this.element.querySelector(`[data-place="${focused}"]`)?.focus({ preventScroll: true });
  }

  drawMoves() {
    this.moveList.draw(this.game, this.node);
  }

  /** Replaces the arrows that came from one `source`. They last until the position changes. */
  drawArrows(source, arrows) {
    if (source) this.#arrows.set(source, arrows);
    if (this.position) this.board.drawArrows([...this.#arrows.values()].flat(), this.position.turn);
  }

  drawStatus() {
    const { variant, position, outcome } = this;
    const names = this.#owner.names();
    const turn = this.#owner.headline?.() ?? `${variant.sides[position.turn]} to move`;
    const [headline, explanation] = outcome ? endingText(variant, outcome, names) : [turn];
    const remarks = [explanation && html("span", {}, explanation), this.#owner.remark?.(), ...this.#remarks()].filter(
      Boolean,
    );
    if (!remarks.length && position.last)
      remarks.push(html("span", { class: "muted" }, moveText(variant, position.last, names)));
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
    const { variant, position } = this;
    const warning = (...content) => html("span", { class: "warning" }, content);
    if (this.#obstacle) return yield html("span", { class: "danger obstacle" }, sentence(this.#obstacle));
    if (position.checkers.length) yield html("span", { class: "danger" }, checkText(variant, position));
    const resetting = this.#selection.filter((move) => move.resets).length;
    if (resetting) {
      const which = resetting === this.#selection.length ? "Any move of this piece" : "A marked move";
      yield warning(icon("reset"), `${which} causes a reset: every double loses its tile.`);
    } else if (position.last?.reset.length) {
      yield warning(icon("reset"), `Reset: ${counted(position.last.reset.length, "tile")} went back.`);
    }
    const repeats = this.#selection.find((move) => move.repeats)?.repeats;
    const outcome = repeats === "risks" ? "lets the reply repeat, and perpetual check loses" : `${repeats} by repetition`;
    if (repeats) yield html("span", { class: "danger" }, `The move marked ! ${outcome}.`);
    if (!this.#facts && position.repetitions > 1 && !position.outcome) {
      yield warning(
        `This position has stood ${times(position.repetitions)}; ${times(variant.repetitionLimit)} ends the game.`,
      );
    }
  }

  async #explain(place, target) {
    const { position } = this;
    const { obstacle } = await ask("obstacle", { ...this.game.question(this.node), place, target });
    if (!obstacle || position !== this.position || this.#selection.length) return;
    this.#obstacle = obstacle;
    this.drawStatus();
    // On a phone the status may lie below the screen.
    if (this.status.getBoundingClientRect().bottom > innerHeight) inform(obstacle);
  }

  #trayOf(side) {
    return this.#trays.find((tray) => tray.dataset.side === String(side));
  }

  #originOf({ from, side }) {
    return from ? this.board.squares.get(from) : this.#trayOf(side);
  }

  #animate({ to, reset }, origin) {
    if (origin) slide(origin, this.board.squares.get(to));
    const slotOf = ({ side, kind }) => this.#trayOf(side).querySelector(`.pile [data-kind="${kind.at(-1)}"]`);
    if (reset.length) animateReset(this.variant, this.board, reset, slotOf);
  }
}
