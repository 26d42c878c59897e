// The engine's running analysis of the position on a stage, as a list and as arrows.

import { follow } from "../common/api.js";
import { button, classes, html, icon, pause, select, setChildren } from "../common/dom.js";
import { prefer, preference } from "../common/storage.js";
import { counted, scoreText, sentence } from "../common/words.js";

const LINE_COUNTS = [1, 2, 3, 4, 5];
// Holding an arrow key down should not start a search in every position passed.
const SETTLING = 90;

export class EngineLines {
  #stage;
  #onLine;
  #count = LINE_COUNTS.includes(preference("lines")) ? preference("lines") : 3;
  #switch = html("input", {
    type: "checkbox",
    checked: preference("engine") !== false,
    onchange: () => this.#change(),
  });
  #progress = html("span", { class: "muted" });
  #list = html("div", { class: "lines" });
  #control = null;
  #position = null;
  #heldReport = null;
  #isPressed = false;
  #onVisibility = () => this.restart();

  /** `onLine` gets the moves up to the one that was clicked. */
  constructor(stage, onLine) {
    [this.#stage, this.#onLine] = [stage, onLine];
    const counts = select(
      "Number of lines",
      LINE_COUNTS.map((count) => [count, counted(count, "line")]),
      (value) => this.#change(Number(value)),
    );
    counts.value = this.#count;
    const heading = html(
      "div",
      { class: "heading" },
      html("label", {}, this.#switch, "Engine"),
      this.#progress,
      counts,
    );
    this.element = html("div", { class: "card engine" }, heading, this.#list);
    // A click is lost if its button is replaced between press and release.
    this.#list.addEventListener("pointerdown", () => (this.#isPressed = true));
    for (const type of ["click", "pointerleave", "pointercancel"])
      this.#list.addEventListener(type, () => this.#release());
    document.addEventListener("visibilitychange", this.#onVisibility);
  }

  close() {
    this.#control?.abort();
    document.removeEventListener("visibilitychange", this.#onVisibility);
  }

  update() {
    if (this.#position !== this.#stage.position) this.restart();
  }

  async restart() {
    const { line, ply, position } = this.#stage;
    this.#control?.abort();
    const { signal } = (this.#control = new AbortController());
    [this.#position, this.#heldReport] = [position, null];
    if (!position) return;
    this.#progress.textContent = "";
    this.#list.style.setProperty("--lines", this.#switch.checked ? this.#count : 0);
    setChildren(this.#list);
    this.#stage.drawArrows([]);
    if (!this.#switch.checked || position.outcome || document.hidden) return;
    await pause(SETTLING);
    try {
      await follow("analysis", { ...line.upTo(ply).question(), lines: this.#count }, signal, (report) =>
        this.#draw(report),
      );
    } catch (error) {
      this.#stage.drawArrows([]);
      setChildren(
        this.#list,
        html("p", { class: "danger", role: "alert" }, sentence(error.message)),
        button("Try again", () => this.restart()),
      );
    }
  }

  #change(count = this.#count) {
    this.#count = count;
    prefer("lines", count);
    prefer("engine", this.#switch.checked);
    this.restart();
  }

  #release() {
    this.#isPressed = false;
    if (this.#heldReport) this.#draw(this.#heldReport);
  }

  #draw(report) {
    this.#heldReport = this.#isPressed ? report : null;
    if (this.#isPressed) return;
    const { depth, nodes, lines } = report;
    this.#progress.textContent = `depth ${depth} · ${nodes.toLocaleString("en", { notation: "compact" })} nodes`;
    setChildren(
      this.#list,
      lines.map((line) => this.#row(line)),
    );
    this.#stage.drawArrows(
      lines
        .filter(({ moves }) => moves.length)
        .map(({ moves, score }) => ({ move: moves[0], label: scoreText(score) })),
    );
  }

  #row({ score, moves }) {
    const { variant } = this.#stage;
    const isDarkAhead = score > 0 === (variant.darkSide === 0);
    const badge = html(
      "b",
      {
        class: classes("score", score && (isDarkAhead ? "dark" : "light")),
        title: `Above zero is good for ${variant.sides[0]}`,
      },
      scoreText(score),
    );
    const steps = moves.map((move, index) =>
      button([move.label, move.reset.length > 0 && icon("reset")], () => this.#onLine(moves.slice(0, index + 1)), {
        tabindex: index && -1,
      }),
    );
    return html("div", { class: "line" }, badge, html("div", {}, moves.length ? steps : "Declare a win"));
  }
}
