// The list of a game's moves, and the buttons that step through it.

import { button, html, icon, iconButton, setChildren } from "../common/dom.js";

export class MoveList {
  #list = html("div", { class: "moves", role: "group", "aria-label": "Moves" });
  #notes = [];
  #onJump;

  /** `onStep` gets a number of plies to go forward by. */
  constructor({ onJump, onStep, onFlip }) {
    this.#onJump = onJump;
    const steps = [
      iconButton("first", "First position (Home)", () => onStep(-Infinity)),
      iconButton("back", "Previous move (←)", () => onStep(-1)),
      iconButton("forward", "Next move (→)", () => onStep(1)),
      iconButton("last", "Last position (End)", () => onStep(Infinity)),
      iconButton("flip", "Flip the board (F)", onFlip),
    ];
    this.element = html("div", { class: "card record" }, this.#list, html("div", { class: "steps" }, steps));
  }

  draw(notes, ply) {
    const list = this.#list;
    let shared = 0;
    while (shared < notes.length && notes[shared] === this.#notes[shared]) shared += 1;
    if (!shared) setChildren(list);
    for (let count = shared && this.#notes.length; count > shared; count -= 1) list.lastChild.remove();
    notes.slice(shared).forEach((note, index) => list.append(this.#entry(note, shared + index + 1)));
    this.#notes = notes;

    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = list.children[ply - 1];
    current?.setAttribute("aria-current", "step");
    // scrollIntoView would also scroll the page, and on a phone take the board out of sight.
    const top = current?.offsetTop ?? 0;
    list.scrollTop = Math.max(top + (current?.offsetHeight ?? 0) - list.clientHeight, Math.min(list.scrollTop, top));
  }

  #entry({ label, side, reset }, ply) {
    const resets = reset.length > 0;
    const content = [
      html("span", { class: "muted" }, ply),
      html("span", { class: "label" }, label),
      resets && icon("reset"),
    ];
    return button(content, () => this.#onJump(ply), {
      class: `side-${side}`,
      tabindex: -1,
      title: resets && "This move caused a reset",
    });
  }
}
