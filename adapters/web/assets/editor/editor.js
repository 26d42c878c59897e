// Sets up a position. The server says whether it can occur, and why not.

import { Board } from "../board/board.js";
import { playerPlate, shelf, stageElement } from "../board/tray.js";
import { goTo } from "../common/address.js";
import { ask } from "../common/api.js";
import { button, buttonRow, classes, field, html, iconButton, select, setChildren } from "../common/dom.js";
import { thisTab } from "../common/storage.js";
import { sentence } from "../common/words.js";
import { Game } from "../library/game.js";
import { openIn } from "../library/keeper.js";
import { newGameDialog } from "../play/new-game.js";

const DRAG_PIXELS = 5;
const MOST_IN_TRAY = 20;
const [MOVE, ERASE] = ["move", "erase"];

const partsOf = ({ pieces, turn, hands, piles }) => structuredClone({ pieces, turn, hands, piles });

export function editPosition(variant, position, flipped) {
  thisTab.write(`edit.${variant.name}`, { ...partsOf(position), flipped });
  goTo(`#edit/${variant.name}`);
}

export class EditorView {
  #board;
  #stage;
  #trays = [html("div", { class: "tray top" }), html("div", { class: "tray bottom" })];
  #palette = html("div", { class: "palette" });
  #status = html("div", { class: "status", role: "status" });
  #text = html("textarea", {
    rows: 3,
    spellcheck: "false",
    oninput: () => (this.#loading = this.#load(this.#text.value, { isTyped: true })),
    onkeydown: (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      this.#loading = this.#load(this.#text.value);
    },
  });
  #loading = null;
  #turn;
  #exits;
  #parts = null;
  #flipped = false;
  /** MOVE, ERASE, or the piece that a click puts down. */
  #tool = MOVE;
  #held = null;
  #press = null;
  #start = null;
  #latest = null;

  constructor(variant, levels) {
    [this.variant, this.#board] = [variant, new Board(variant)];
    this.#stage = stageElement(variant, this.#trays[0], this.#board.element, this.#trays[1]);
    this.#turn = select(
      "To move",
      variant.sides.map((name, side) => [side, `${name} to move`]),
      (side) => {
        this.#parts.turn = Number(side);
        this.#changed();
      },
    );
    const starts = [
      ["", "Load…"],
      [variant.start, "The start"],
      ["empty", "An empty board"],
      ...variant.handicaps.map(({ start, title }) => [start, `Handicap: ${title}`]),
    ];
    const presets = select("Load", starts, (start) => {
      presets.value = "";
      if (start) this.#load(start);
    });
    const game = () =>
      new Game({ variant: variant.name, kind: "analysis", start: this.#start, turn: this.#parts.turn });
    const playOn = (from) => newGameDialog(variant, levels, [from, from.root]);
    // A text may still be on its way to the board.
    const exit = (action) => async () => {
      await this.#loading;
      if (!this.#exits[0].disabled) action();
    };
    const analyse = () =>
      openIn("analyse", variant.name, { draft: game().toJSON(), flipped: this.#flipped, keeps: true });
    this.#exits = [
      button("Analyse", exit(analyse), { class: "primary" }),
      button(
        "Play",
        exit(() => playOn(game())),
      ),
    ];
    const help = "Choose a piece, then click squares. Drag a piece to move it, or off the board to remove it.";
    const cards = [
      html("div", { class: "card tools" }, this.#palette, html("p", { class: "muted" }, help)),
      html("div", { class: "card" }, this.#status, buttonRow(this.#exits)),
      html(
        "div",
        { class: "card" },
        buttonRow(
          this.#turn,
          presets,
          iconButton("flip", "Flip the board (F)", () => this.press("f")),
        ),
        field("As text", this.#text),
      ),
    ];
    this.element = html("div", { class: "view editor" }, this.#stage, html("aside", { class: "panel" }, cards));
    this.element.addEventListener("pointerdown", (event) => this.#down(event));
    this.element.addEventListener("pointermove", (event) => this.#drag(event));
    this.element.addEventListener("pointerup", (event) => this.#up(event));
    this.element.addEventListener("pointercancel", () => this.#release());
    this.#board.element.addEventListener("keydown", (event) => {
      if (!["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      this.#click(event.target.dataset.place);
    });
  }

  async open() {
    const saved = thisTab.read(`edit.${this.variant.name}`);
    if (!saved) return this.#load(this.variant.start);
    [this.#parts, this.#flipped] = [partsOf(saved), Boolean(saved.flipped)];
    this.redraw();
    await this.#changed();
  }

  close() {
    this.#latest = null;
  }

  press(key) {
    if (key.toLowerCase() !== "f" || !this.#parts) return false;
    this.#flipped = !this.#flipped;
    this.redraw();
    return true;
  }

  /** A text that `isTyped` is left as it stands. */
  async #load(start, { isTyped = false } = {}) {
    const empty = { pieces: {}, turn: 0, hands: [{}, {}], piles: [{}, {}] };
    const question = (this.#latest = { variant: this.variant.name, start, moves: [] });
    const position = start === "empty" ? empty : await ask("position", question).catch((error) => ({ error }));
    if (question !== this.#latest) return;
    if (position.error) return this.#judge({ text: start, fault: position.error.message }, isTyped);
    [this.#parts, this.#held] = [partsOf(position), null];
    this.redraw();
    await this.#changed(isTyped);
  }

  redraw() {
    this.#trays.forEach((tray, place) =>
      this.#drawTray(tray, place ? Number(this.#flipped) : Number(!this.#flipped), !place),
    );
    this.#drawPalette();
    this.#drawBoard();
  }

  #drawBoard() {
    this.#board.draw({ ...this.#parts, checkers: [] }, this.#flipped);
    for (const [name, square] of this.#board.squares) {
      square.tabIndex = 0;
      square.classList.toggle("movable", name in this.#parts.pieces);
      square.classList.toggle("selected", name === this.#held);
    }
    this.#stage.dataset.ply = 0;
  }

  #drawTray(tray, side, isAtTop) {
    const { variant } = this;
    const counter = (where, counts, picture) => (kind) => {
      const numbers = Array.from({ length: MOST_IN_TRAY + 1 }, (_, count) => [count, String(count)]);
      const menu = select(`${variant.sides[side]}'s ${where}: ${variant.pieces[kind]}`, numbers, (count) => {
        counts[kind] = Number(count);
        item.classList.toggle("none", !counts[kind]);
        this.#changed();
      });
      menu.value = counts[kind] ?? 0;
      const item = html(
        "label",
        { class: classes("item", !counts[kind] && "none"), title: variant.pieces[kind] },
        picture(kind),
        menu,
      );
      return item;
    };
    const inPile = counter("pile", this.#parts.piles[side], (kind) => variant.drawTile(kind));
    const inHand = counter("hand", this.#parts.hands[side], (kind) => variant.drawPiece({ side, kind }, isAtTop));
    setChildren(
      tray,
      playerPlate(variant, side, variant.sides[side], isAtTop),
      variant.pile.length > 0 && shelf("pile", "Pile", variant.pile.map(inPile)),
      variant.hand.length > 0 && shelf("hand", "Hand", variant.hand.map(inHand)),
    );
  }

  #drawPalette() {
    const { variant } = this;
    const tool = (value, label, content) =>
      button(content, () => this.#choose(value), {
        "aria-label": label,
        title: label,
        "data-tool": JSON.stringify(value),
      });
    const pieces = (side) =>
      Object.entries(variant.pieces).map(([kind, name]) =>
        tool(
          { side, kind },
          `${variant.sides[side]} ${name}`,
          variant.drawPiece({ side, kind }, side !== Number(this.#flipped)),
        ),
      );
    const actions = buttonRow(tool(MOVE, "Move pieces", "Move pieces"), tool(ERASE, "Remove pieces", "Remove pieces"));
    setChildren(
      this.#palette,
      [0, 1].map((side) => html("div", { class: "pieces" }, pieces(side))),
      actions,
    );
    this.#choose(this.#tool);
  }

  #choose(tool) {
    this.#tool = tool;
    for (const element of this.#palette.querySelectorAll("button"))
      element.setAttribute("aria-pressed", element.dataset.tool === JSON.stringify(tool));
  }

  #down(event) {
    const from = event.target.closest("[data-place]")?.dataset.place;
    const tool = event.target.closest(".pieces [data-tool]")?.dataset.tool;
    if (event.button !== 0 || !event.isPrimary || !(from || tool)) return;
    this.#press = {
      from,
      piece: tool ? JSON.parse(tool) : this.#parts.pieces[from],
      x: event.clientX,
      y: event.clientY,
    };
  }

  #drag(event) {
    const press = this.#press;
    if (!press?.piece || (!press.ghost && Math.hypot(event.clientX - press.x, event.clientY - press.y) < DRAG_PIXELS))
      return;
    if (!press.ghost) {
      press.ghost = this.#board.createGhost(
        this.variant.drawPiece(press.piece, press.piece.side !== Number(this.#flipped)),
      );
      this.element.append(press.ghost);
      this.element.setPointerCapture(event.pointerId);
      this.#board.squares.get(press.from)?.classList.add("lifted");
    }
    Object.assign(press.ghost.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
  }

  #up(event) {
    const { from, piece, ghost } = this.#press ?? {};
    this.#release();
    const to = document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-place]")?.dataset.place;
    if (ghost && (!from || to !== from)) this.#put(piece, from, to);
    else if (from && to === from) this.#click(from);
  }

  #release() {
    this.#press?.ghost?.remove();
    this.#board.squares.get(this.#press?.from)?.classList.remove("lifted");
    this.#press = null;
  }

  #click(place) {
    const [tool, { pieces }, held] = [this.#tool, this.#parts, this.#held];
    const isSame = pieces[place]?.kind === tool.kind && pieces[place]?.side === tool.side;
    if (tool === ERASE || (tool !== MOVE && isSame)) return this.#put(null, place);
    if (tool !== MOVE) return this.#put(tool, null, place);
    if (held && held !== place) return this.#put(pieces[held], held, place);
    this.#held = !held && pieces[place] ? place : null;
    this.#drawBoard();
  }

  #put(piece, from, to) {
    delete this.#parts.pieces[from];
    if (to) this.#parts.pieces[to] = piece;
    this.#held = null;
    this.#drawBoard();
    this.#changed();
  }

  async #changed(isTyped = false) {
    const question = (this.#latest = { variant: this.variant.name, ...this.#parts });
    thisTab.write(`edit.${this.variant.name}`, { ...this.#parts, flipped: this.#flipped });
    this.#turn.value = this.#parts.turn;
    if (!isTyped) for (const exit of this.#exits) exit.disabled = true;
    const answer = await ask("compose", question);
    if (question === this.#latest) this.#judge(answer, isTyped);
  }

  #judge({ text, fault, isOver }, isTyped) {
    this.#start = text;
    if (!isTyped) this.#text.value = text;
    this.#exits[0].disabled = Boolean(fault);
    this.#exits[1].disabled = Boolean(fault) || isOver;
    const explanation = fault
      ? html("p", { class: "danger" }, sentence(fault))
      : isOver && html("p", { class: "muted" }, "The game is over in it.");
    setChildren(
      this.#status,
      html("strong", {}, fault ? "This position is impossible" : "This position is legal"),
      explanation,
    );
  }
}
