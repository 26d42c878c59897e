// The engine's running analysis of the position on a stage, as a list and as arrows.

import { follow } from "../common/api.js";
import { button, classes, html, icon, pause, select, setChildren } from "../common/dom.js";
import { analystMenu, askingAnalyst } from "../common/guest.js";
import { scoreText } from "../common/scores.js";
import { prefer, preference } from "../common/storage.js";
import { counted, labelOf, sentence } from "../common/words.js";

const LINE_COUNTS = [1, 2, 3, 4, 5];
// Holding an arrow key down should not start a search in every position passed.
const SETTLING = 90;

export class EngineLines {
  #stage;
  #onLine;
  #onScore;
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

  /** `onLine` gets the moves up to the one that was clicked. `onScore` gets the best line's score, or null if the engine rests. */
  constructor(stage, onLine, onScore) {
    [this.#stage, this.#onLine, this.#onScore] = [stage, onLine, onScore];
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
    const analyst = analystMenu(stage.variant.name, () => this.restart());
    this.element = html("div", { class: "card engine" }, heading, analyst, this.#list);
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
    const { game, node, position } = this.#stage;
    this.#control?.abort();
    const { signal } = (this.#control = new AbortController());
    [this.#position, this.#heldReport] = [position, null];
    if (!position) return;
    this.#progress.textContent = "";
    this.#list.style.setProperty("--lines", this.#switch.checked ? this.#count : 0);
    setChildren(this.#list);
    this.#stage.drawArrows("engine", []);
    if (!this.#switch.checked || position.outcome || document.hidden) return this.#onScore(null);
    await pause(SETTLING);
    try {
      const question = askingAnalyst({ ...game.question(node), lines: this.#count });
      await follow("analysis", question, signal, (report) => this.#draw(report));
    } catch (error) {
      this.#stage.drawArrows("engine", []);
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
      "engine",
      lines
        .filter(({ moves }) => moves.length)
        .map(({ moves, score }, rank) => ({
          move: moves[0],
          label: scoreText(this.#stage.variant, score, { brief: true }),
          tone: rank ? null : "best",
        })),
    );
    this.#onScore(lines[0].score);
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
      scoreText(variant, score),
    );
    const steps = moves.map((move, index) =>
      button([labelOf(move), move.reset.length > 0 && icon("reset")], () => this.#onLine(moves.slice(0, index + 1)), {
        tabindex: index && -1,
      }),
    );
    return html("div", { class: "line" }, badge, html("div", {}, moves.length ? steps : "Declare a win"));
  }
}
