// A small line chart that redraws itself at the size that it is given.

import { classes, html, setChildren, svg } from "./dom.js";

const COLOURS = 8;
const MARGIN = { left: 46, right: 12, top: 8, bottom: 20 };

function ticks(low, high, most, smallestStep) {
  const rough = Math.max((high - low) / most, smallestStep);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) =>
    Number(((first + index) * step).toPrecision(12)),
  );
}

const path = (points) => `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;

export class Chart {
  #canvas = svg("svg", { role: "img" });
  #frame = html("div", { class: "plot" }, this.#canvas);
  #legend = html("span", { class: "legend" });
  #cursorLine = svg("path", { class: "cursor" });
  #data = null;
  #cursor = null;
  #toPixel = null;
  #toValue = null;

  /** `onPick` gets the whole number on the horizontal axis that was clicked or dragged to. */
  constructor(title, onPick) {
    this.title = title;
    this.element = html(
      "figure",
      { class: classes("chart", onPick && "pickable") },
      html("figcaption", {}, html("strong", {}, title), this.#legend),
      this.#frame,
    );
    this.#canvas.setAttribute("aria-label", title);
    new ResizeObserver(() => this.#render()).observe(this.#frame);
    const pick = (event) =>
      event.buttons === 1 &&
      this.#toValue &&
      onPick?.(this.#toValue(event.clientX - this.#frame.getBoundingClientRect().x));
    for (const type of ["pointerdown", "pointermove"]) this.#frame.addEventListener(type, pick);
  }

  /**
   * `series` have `points` as [x, y], and may have a `name` or a `band` of [x, low, high], or be `bars` or `filled`.
   * `rules` are labelled levels as [y, label], and `levels` the same in place of the usual grid. `marks` are dots as
   * [x, y, class]. Whatever lies beyond `range` is drawn at its edge.
   */
  draw({ series, last, range, rules = [], levels, marks = [], format = String }) {
    this.#data = { series, last: Math.max(last, 1), range, rules, levels, marks, format };
    setChildren(
      this.#legend,
      series.map(({ name }, index) => name && html("span", { class: `series-${index % COLOURS}`, title: name }, name)),
    );
    this.#render();
  }

  moveCursor(x) {
    this.#cursor = x;
    if (x !== null && this.#toPixel)
      this.#cursorLine.setAttribute(
        "d",
        `M${this.#toPixel(x)} ${MARGIN.top}V${this.#frame.clientHeight - MARGIN.bottom}`,
      );
  }

  #render() {
    const { clientWidth: width, clientHeight: height } = this.#frame;
    if (!this.#data || !width) return;
    const {
      series,
      last,
      range: [low, high],
      rules,
      levels,
      marks,
      format,
    } = this.#data;
    const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
    const x = (this.#toPixel = (value) => left + ((right - left) * value) / last);
    const y = (value) => bottom - ((bottom - top) * (Math.max(low, Math.min(value, high)) - low)) / (high - low);
    this.#toValue = (pixel) => Math.max(0, Math.min(Math.round(((pixel - left) * last) / (right - left)), last));
    const level = (value, className) => svg("path", { class: className, d: `M${left} ${y(value)}H${right}` });
    const plotted = series.map(({ points, band, bars, filled }, index) => {
      const pixels = points.map(([across, up]) => [x(across), y(up)]);
      const area = filled && pixels.length > 0 && [[pixels[0][0], y(0)], ...pixels, [pixels.at(-1)[0], y(0)]];
      const outline =
        area ||
        (band?.length && [
          ...band.map(([at, , upper]) => [x(at), y(upper)]),
          ...band.map(([at, lower]) => [x(at), y(lower)]).reverse(),
        ]);
      const mark = bars
        ? svg("path", {
            class: "bars",
            "stroke-width": Math.max(1, Math.min(8, (0.8 * (right - left)) / last)),
            d: pixels.map(([across, up]) => `M${across} ${bottom}V${up}`).join(""),
          })
        : svg("path", { class: "curve", d: pixels.length > 0 && `${path(pixels)}h0` });
      return svg(
        "g",
        { class: `series-${index % COLOURS}` },
        outline ? svg("path", { class: "band", d: path(outline) }) : null,
        mark,
      );
    });
    const grid = levels ?? ticks(low, high, Math.max(3, (bottom - top) / 28), 0).map((value) => [value, format(value)]);
    setChildren(
      this.#canvas,
      grid.map(([value, label]) => [
        level(value, value ? "grid" : "zero"),
        svg("text", { class: "y", x: left - 6, y: y(value) + 4 }, label),
      ]),
      ticks(0, last, width / 70, 1).map((value) => svg("text", { class: "x", x: x(value), y: height - 4 }, value)),
      rules.map(([value, label]) => [
        level(value, "rule"),
        svg("text", { x: left + 4, y: y(value) + (value > 0 ? 13 : -5) }, label),
      ]),
      plotted,
      marks.map(([across, up, className]) => svg("circle", { class: className, cx: x(across), cy: y(up), r: 4 })),
      this.#cursorLine,
    );
    this.moveCursor(this.#cursor);
  }
}
