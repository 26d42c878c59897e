// The list of a game's moves with their variations, and the buttons that step through it.

import { classes, html, icon, iconButton } from "../common/dom.js";
import { commentOf, labelOf } from "../common/words.js";

const MARKS = { "?!": "inaccuracy", "?": "mistake", "??": "blunder" };

/** The word for a review's mark, which is also its class in the style sheet. */
export const markName = (mark) => MARKS[mark];

export class MoveList {
  #list = html("div", { class: "moves", role: "group", "aria-label": "Moves" });
  #buttons = new Map();
  #nodes = new WeakMap();
  #showsVariations;

  /** `onStep` gets a number of plies to go forward by. */
  constructor({ onJump, onStep, onFlip, showsVariations }) {
    this.#showsVariations = showsVariations;
    this.#list.addEventListener("click", ({ target }) => {
      const node = this.#nodes.get(target.closest("button"));
      if (node) onJump(node);
    });
    new ResizeObserver(() => this.#reveal(this.#list.scrollTop)).observe(this.#list);
    const steps = [
      iconButton("first", "First position (Home)", () => onStep(-Infinity)),
      iconButton("back", "Previous move (←)", () => onStep(-1)),
      iconButton("forward", "Next move (→)", () => onStep(1)),
      iconButton("last", "Last position (End)", () => onStep(Infinity)),
      iconButton("flip", "Flip the board (F)", onFlip),
    ];
    this.tools = html("div", { class: "move-tools" });
    this.element = html(
      "div",
      { class: "card record" },
      this.#list,
      this.tools,
      html("div", { class: "steps" }, steps),
    );
  }

  draw(game, current) {
    const [list, earlier] = [this.#list, this.#buttons];
    const buttons = (this.#buttons = new Map());
    const entry = (node) => buttons.set(node, this.#entry(node, earlier.get(node))).get(node);
    const rows = [];
    for (const node of [game.root, ...game.mainLine()]) {
      const next = game.next(node);
      if (next) rows.push(entry(next));
      const branches = this.#showsVariations ? node.children.filter((child) => child !== next) : [];
      if (branches.length)
        rows.push(
          html(
            "div",
            { class: "variations" },
            branches.map((branch) => this.#variation(branch, entry)),
          ),
        );
    }
    // Rows that stay are left alone, so that a long game costs no more to draw than a short one.
    const shared = rows.findIndex((row, index) => row !== list.children[index]);
    const { scrollTop } = list;
    while (list.children.length > (shared < 0 ? rows.length : shared)) list.lastChild.remove();
    list.append(...rows.slice(list.children.length));

    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    buttons.get(current)?.setAttribute("aria-current", "step");
    this.#reveal(scrollTop);
  }

  /** Scrolls from `scrollTop` no further than it takes to show the current move. */
  #reveal(scrollTop) {
    const list = this.#list;
    const shown = list.querySelector("[aria-current]");
    // scrollIntoView would also scroll the page, and on a phone take the board out of sight.
    const [top, height] = [shown?.offsetTop ?? 0, shown?.offsetHeight ?? 0];
    list.scrollTop = Math.max(top + 2 * height - list.clientHeight, Math.min(scrollTop, top - height));
  }

  #variation(first, entry) {
    const parts = [entry(first)];
    for (let node = first; node.children.length; [node] = node.children) {
      const [next, ...branches] = node.children;
      parts.push(
        entry(next),
        branches.map((branch) => this.#variation(branch, entry)),
      );
    }
    return html("div", { class: "variation" }, parts);
  }

  #entry(node, earlier) {
    const { note, remarks, ply } = node;
    const resets = note.reset?.length > 0;
    const [mark, hasComment] = [remarks.mark ?? remarks.verdict, Boolean(commentOf(node))];
    const look = [labelOf(note), mark, hasComment].join();
    if (earlier?.dataset.look === look) return earlier;
    const content = [
      html("span", { class: "number" }, ply),
      html("span", { class: "label" }, labelOf(note)),
      mark && html("b", { class: classes("mark", markName(mark)) }, mark),
      resets && icon("reset"),
      hasComment && icon("comment"),
    ];
    const attributes = {
      type: "button",
      class: `side-${note.side}`,
      tabindex: -1,
      title: resets && "This move caused a reset",
      "data-look": look,
    };
    const element = html("button", attributes, content);
    this.#nodes.set(element, node);
    return element;
  }
}
