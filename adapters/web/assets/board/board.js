// The squares, the pieces on them and the arrows above them.

import { classes, html, icon, setChildren, svg } from "../common/dom.js";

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
      if (square.getAttribute("aria-label") === label && square.dataset.tiles === tiles) continue;
      square.setAttribute("aria-label", label);
      square.dataset.tiles = tiles;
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
    setChildren(
      this.#ranks,
      down.map((rank) => html("span", {}, rank)),
    );
    this.#arrows.setAttribute("viewBox", `0 0 ${across.length * 100} ${down.length * 100}`);
  }

  /** Shows where the chosen piece may go. `byTarget` maps a square to the moves that end there. */
  markTargets(byTarget) {
    for (const mark of this.#grid.querySelectorAll(".target")) mark.remove();
    for (const [name, moves] of byTarget) {
      const square = this.squares.get(name);
      const [resets, loses] = [moves.some((move) => move.resets), moves.some((move) => move.repeats)];
      const tiles = this.#variant.pile.filter((tile) => moves.some((move) => move.becomes === tile)).join("");
      const kind = classes("target", square.firstChild && "capture", resets && "resets", loses && "repeats");
      const spot = html("span", { class: "spot" }, resets ? icon("reset") : loses && "!");
      square.append(html("span", { class: kind }, spot, tiles && html("span", { class: "fits" }, tiles)));
    }
  }

  /** Each arrow has a `move`, and may have a `label`. The first is the boldest. */
  drawArrows(arrows, turn) {
    const arrivals = new Map();
    const drawn = arrows.map(({ move, label }, rank) => {
      const earlier = arrivals.get(move.to) ?? 0;
      arrivals.set(move.to, earlier + 1);
      const [x, y] = this.#centres.get(move.to);
      const scale = this.#variant.arrowScale;
      const shape = move.from ? this.#arrow(move, rank, scale) : this.#dropMark(move, turn);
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
      const className = classes("arrow", rank === 0 && "best");
      return [svg("g", { class: className }, shape), text && svg("g", { class: classes(rank === 0 && "best") }, tag)];
    });
    drawn.reverse();
    setChildren(
      this.#arrows,
      drawn.map(([shape]) => shape),
      drawn.map(([, tag]) => tag),
    );
  }

  #arrow({ from, to }, rank, scale) {
    const [[x, y], [endX, endY]] = [this.#centres.get(from), this.#centres.get(to)];
    const length = Math.hypot(endX - x, endY - y) - 4;
    const [shaft, head] = (rank ? [5, 15] : [8, 21]).map((size) => size * scale);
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
