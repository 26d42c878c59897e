// The squares, the pieces on them and the arrows above them.

import { classes, html, icon, setChildren, svg } from "../common/dom.js";
import { preference } from "../common/storage.js";

/** Sorts moves by the square on which they end. */
export const byTarget = (moves) => new Map(moves.map(({ to }) => [to, moves.filter((move) => move.to === to)]));

/** The mark of a square on which these moves end. */
export function drawTarget(variant, moves, isCapture = false) {
  const [resets, repeats] = [moves.some((move) => move.resets), moves.some((move) => move.repeats)];
  const tiles = variant.pile.filter((tile) => moves.some((move) => move.becomes === tile)).join("");
  const kind = classes("target", isCapture && "capture", resets && "resets", repeats && "repeats");
  const spot = html("span", { class: "spot" }, resets ? icon("reset") : repeats && "!");
  return html("span", { class: kind }, spot, tiles && html("span", { class: "fits" }, tiles));
}

export class Board {
  squares = new Map();
  #grid = html("div", { class: "squares" });
  #files = html("div", { class: "files", "aria-hidden": "true" });
  #ranks = html("div", { class: "ranks", "aria-hidden": "true" });
  #arrows = svg("svg", { class: "arrows", "aria-hidden": "true" });
  #variant;
  #flipped = null;
  #centres = new Map();
  surface = html("div", { class: "surface" }, this.#grid, this.#arrows);
  element = html("div", { class: "board" }, this.#files, this.#ranks, this.surface);

  constructor(variant) {
    this.#variant = variant;
    this.element.style.setProperty("--files", variant.files.length);
    this.element.style.setProperty("--ranks", variant.ranks.length);
  }

  draw({ pieces, last, checkers, turn }, flipped) {
    const variant = this.#variant;
    this.#lay(flipped);
    const ranks = (flipped ? [...variant.ranks].reverse() : variant.ranks).map((rank) => variant.rankLabel(rank));
    if (this.#ranks.textContent !== ranks.join(""))
      setChildren(
        this.#ranks,
        ranks.map((rank) => html("span", {}, rank)),
      );
    let index = 0;
    for (const [name, square] of this.squares) {
      const piece = pieces[name];
      const checker = checkers.find((each) => each.square === name);
      const isChecked = checkers.length > 0 && piece?.kind === "K" && piece.side === turn;
      const label = piece ? `${name}, ${variant.sides[piece.side]} ${variant.pieces[piece.kind]}` : name;
      square.className = classes(
        "square",
        variant.dots.includes(index++) && "dotted",
        (name === last?.from || name === last?.to) && "last",
        isChecked && "checked",
        checker && "checker",
      );
      const tiles = checker?.tiles.join("") ?? "";
      const look = [label, tiles, preference("pieces")].join();
      if (square.dataset.look === look) continue;
      square.setAttribute("aria-label", label);
      square.dataset.look = look;
      const threat =
        tiles &&
        html(
          "span",
          { class: "threat" },
          checker.tiles.map((tile) => variant.drawTile(tile)),
        );
      setChildren(square, piece && variant.drawPiece(piece, piece.side !== Number(flipped)), threat);
    }
  }

  #lay(flipped) {
    if (this.#flipped === flipped) return;
    this.#flipped = flipped;
    const { files, ranks } = this.#variant;
    const [across, down] = [files, ranks].map((axis) => (flipped ? [...axis].reverse() : axis));
    this.#centres = new Map(
      down.flatMap((rank, y) => across.map((file, x) => [file + rank, [100 * x + 50, 100 * y + 50]])),
    );
    const names = [...this.#centres.keys()];
    this.squares = new Map(names.map((name) => [name, html("div", { role: "button", "data-place": name })]));
    setChildren(this.#grid, [...this.squares.values()]);
    setChildren(
      this.#files,
      across.map((file) => html("span", {}, file)),
    );
    this.#arrows.setAttribute("viewBox", `0 0 ${across.length * 100} ${down.length * 100}`);
  }

  /** Shows where the chosen piece may go. `targets` maps a square to the moves that end there. */
  markTargets(targets) {
    for (const mark of this.#grid.querySelectorAll(".target")) mark.remove();
    for (const [name, moves] of targets) {
      const square = this.squares.get(name);
      square.append(drawTarget(this.#variant, moves, Boolean(square.firstChild)));
    }
  }

  /** A piece's picture at the size of a square, to follow the pointer. */
  createGhost(piece) {
    const ghost = html("div", { class: "ghost" }, piece);
    ghost.style.width = `${this.#grid.firstChild.offsetWidth}px`;
    return ghost;
  }

  /** Each arrow has a `move`, and may have a `label`, a `side` other than `turn`, and a `tone`, "best" or "better". */
  drawArrows(arrows, turn) {
    const arrivals = new Map();
    const drawn = arrows.map(({ move, label, side = turn, tone }) => {
      const earlier = arrivals.get(move.to) ?? 0;
      arrivals.set(move.to, earlier + 1);
      const [x, y] = this.#centres.get(move.to);
      const scale = this.#variant.arrowScale;
      const shape = move.from ? this.#arrow(move, tone, scale) : this.#dropMark(move, side);
      const text = [move.promotion ? "▲" : move.becomes, label].filter(Boolean).join(" ");
      // Labels pile up beyond the arrow's tip, so that they do not hide it.
      const away = move.from && this.#centres.get(move.from)[1] > y ? -1 : 1;
      const distance = (move.from && this.#centres.get(move.from)[1] !== y ? 14 : 36) + 28 * earlier;
      const place = `translate(${x} ${y + away * distance * scale}) scale(${scale})`;
      const width = 14 * text.length + 12;
      const tag = svg(
        "g",
        { class: "tag", transform: place },
        svg("rect", { x: -width / 2, y: -13, width, height: 26, rx: 8 }),
        svg("text", { y: 7 }, text),
      );
      const className = classes("arrow", tone);
      return [svg("g", { class: className }, shape), text && svg("g", { class: tone }, tag)];
    });
    drawn.reverse();
    setChildren(
      this.#arrows,
      drawn.map(([shape]) => shape),
      drawn.map(([, tag]) => tag),
    );
  }

  #arrow({ from, to }, isBold, scale) {
    const [[x, y], [endX, endY]] = [this.#centres.get(from), this.#centres.get(to)];
    const length = Math.hypot(endX - x, endY - y) - 4;
    const [shaft, head] = (isBold ? [8, 21] : [5, 15]).map((size) => size * scale);
    const neck = length - head * 1.5;
    const outline = `M22 ${-shaft}H${neck}V${-head}L${length} 0 ${neck} ${head}V${shaft}H22z`;
    return svg("path", {
      d: outline,
      transform: `translate(${x} ${y}) rotate(${(Math.atan2(endY - y, endX - x) * 180) / Math.PI})`,
    });
  }

  #dropMark({ drop, to }, turn) {
    const [x, y] = this.#centres.get(to);
    const piece = this.#variant.drawPiece({ side: turn, kind: drop }, turn !== Number(this.#flipped));
    for (const [name, value] of Object.entries({ x: x - 32, y: y - 36, width: 64, height: 64 }))
      piece.setAttribute(name, value);
    return [svg("circle", { cx: x, cy: y, r: 46 }), piece];
  }
}
