// Turns clicks, drags and keys into one of the moves that the server listed.
// A place is a square, or a kind in hand such as "*P".

import { byTarget } from "./board.js";
import { askAbout, openChooser } from "./chooser.js";

const DRAG_PIXELS = 5;
const originOf = (move) => move.from ?? `*${move.drop}`;

export class MoveInput {
  #variant;
  #root;
  #board;
  #onMove;
  #onSelect;
  #onStuck;
  #position = null;
  #flipped = false;
  #moves = [];
  #selected = null;
  #press = null;
  #ghost = null;
  #chooser = null;

  /**
   * `onMove` also learns whether the piece was dragged there. `onSelect` gets the moves of the chosen piece, and
   * `onStuck` the place of one that has none, or of one and the target that it was refused.
   */
  constructor(variant, root, board, { onMove, onSelect, onStuck }) {
    [this.#variant, this.#root, this.#board] = [variant, root, board];
    [this.#onMove, this.#onSelect, this.#onStuck] = [onMove, onSelect, onStuck];
    root.addEventListener("pointerdown", (event) => this.#down(event));
    root.addEventListener("pointermove", (event) => this.#drag(event));
    root.addEventListener("pointerup", (event) => this.#up(event));
    root.addEventListener("pointercancel", () => this.cancel());
    root.addEventListener("keydown", (event) => this.#key(event));
  }

  /** With no `moves`, the board cannot be touched. */
  offer(position, moves, flipped) {
    [this.#position, this.#moves, this.#flipped] = [position, moves, flipped];
    this.cancel();
  }

  /** Takes no more moves. A dragged piece stays where it was let go until the next position is offered. */
  withdraw() {
    this.#moves = [];
    this.#press = null;
    this.#select(null);
  }

  cancel() {
    this.#press = null;
    this.#dropGhost();
    this.#select(null);
  }

  #movesFrom(place) {
    return this.#moves.filter((move) => originOf(move) === place);
  }

  #movesTo(place) {
    return this.#movesFrom(this.#selected).filter((move) => move.to === place);
  }

  #element(place) {
    return this.#root.querySelector(`[data-place="${place}"]`);
  }

  #select(place) {
    this.#selected = place;
    if (this.#chooser?.contains(document.activeElement))
      this.#root.querySelector(".chosen")?.focus({ preventScroll: true });
    this.#chooser?.remove();
    this.#chooser = null;
    const moves = this.#movesFrom(place);
    const targets = byTarget(moves);
    const origins = new Set(this.#moves.map(originOf));
    this.#board.markTargets(targets);
    for (const element of this.#root.querySelectorAll("[data-place]")) {
      const name = element.dataset.place;
      element.classList.toggle("selected", name === place);
      element.classList.toggle("movable", origins.has(name));
      element.classList.remove("chosen");
      element.tabIndex = (place ? targets.has(name) || name === place : this.#moves.length && this.#isOwn(name))
        ? 0
        : -1;
    }
    this.#onSelect(moves);
  }

  #down(event) {
    if (event.target.closest(".chooser") || !this.#moves.length) return;
    const place = event.target.closest("[data-place]")?.dataset.place;
    if (event.button !== 0 || !event.isPrimary || !place) return this.cancel();
    const isTarget = !this.#chooser && this.#movesTo(place).length > 0;
    if (!isTarget && !this.#movesFrom(place).length) return this.#refuse(place);
    this.#press = { place, isTarget, wasSelected: place === this.#selected, x: event.clientX, y: event.clientY };
    this.#dropGhost();
    if (!isTarget) this.#select(place);
    this.#root.setPointerCapture(event.pointerId);
  }

  #isOwn(place) {
    return place.startsWith("*") || this.#position.pieces[place]?.side === this.#position.turn;
  }

  #refuse(place) {
    const selected = this.#selected;
    this.cancel();
    if (this.#moves.length && this.#isOwn(place)) this.#onStuck(place);
    else if (selected) this.#onStuck(selected, place);
  }

  #drag(event) {
    const press = this.#press;
    if (!press || !this.#movesFrom(press.place).length) return;
    if (!this.#ghost) {
      if (Math.hypot(event.clientX - press.x, event.clientY - press.y) < DRAG_PIXELS) return;
      if (press.isTarget) this.#select(press.place);
      const origin = this.#element(press.place);
      this.#ghost = this.#board.createGhost(origin.querySelector(".piece").cloneNode(true));
      this.#root.append(this.#ghost);
      origin.classList.add("lifted");
    }
    Object.assign(this.#ghost.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
    // A captured pointer hovers over nothing.
    this.#root.querySelector(".aimed")?.classList.remove("aimed");
    document.elementFromPoint(event.clientX, event.clientY)?.closest(".target")?.classList.add("aimed");
  }

  #up(event) {
    const press = this.#press;
    if (!press) return;
    this.#press = null;
    const place = document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-place]")?.dataset.place;
    if (place !== press.place && this.#ghost && this.#movesTo(place).length) return this.#arrive(place, true);
    this.#dropGhost();
    if (place !== press.place && place && !press.isTarget && !this.#isOwn(place)) this.#refuse(place);
    else if (place !== press.place) this.cancel();
    else if (this.#movesTo(place).length) this.#arrive(place, false);
    else if (press.wasSelected) this.cancel();
  }

  #key(event) {
    const place = event.target.dataset.place;
    if (!place || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    if (this.#movesTo(place).length) this.#arrive(place, false);
    else if (this.#movesFrom(place).length) this.#select(place === this.#selected ? null : place);
    else this.#refuse(place);
  }

  #arrive(place, wasDragged) {
    const moves = this.#movesTo(place);
    const { pieces, turn } = this.#position;
    const victim = pieces[place];
    if (victim?.side === turn && !wasDragged) {
      // Where a piece may take one of its own side, a click on that one more often means to move it.
      const name = this.#variant.pieces[victim.kind];
      const options = [
        { piece: victim, label: `Move this ${name}` },
        { piece: pieces[this.#selected], label: "Capture it", move: moves[0] },
      ];
      this.#ask(place, `Your own ${name}`, options);
    } else if (moves.length > 1) {
      this.#ask(place, ...askAbout(this.#variant, moves, this.#position));
    } else {
      this.#play(moves[0], wasDragged);
    }
  }

  #ask(place, question, options) {
    const { turn } = this.#position;
    const square = this.#board.squares.get(place);
    const onChoice = ({ move }) =>
      move ? this.#play(move, false) : this.#select(this.#movesFrom(place).length ? place : null);
    this.#dropGhost();
    this.#chooser?.remove();
    square.classList.add("chosen");
    const pointsDown = turn !== Number(this.#flipped);
    this.#chooser = openChooser({
      surface: this.#board.surface,
      square,
      variant: this.#variant,
      pointsDown,
      question,
      options,
      onChoice,
    });
  }

  #play(move, wasDragged) {
    this.withdraw();
    this.#onMove(move, wasDragged);
  }

  #dropGhost() {
    this.#ghost?.remove();
    this.#ghost = null;
    this.#root.querySelector(".lifted")?.classList.remove("lifted");
  }
}
