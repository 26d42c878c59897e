// One game of a match, with both engines' scores and clocks.

import { analyseLine } from "../board/handover.js";
import { Line } from "../board/line.js";
import { Stage } from "../board/stage.js";
import { ask } from "../common/api.js";
import { Chart } from "../common/chart.js";
import { button, html, setChildren } from "../common/dom.js";
import { recall, remember } from "../common/storage.js";
import { duration, isForced, scoreText, sentence, signed } from "../common/words.js";
import { variantOf } from "../games/index.js";

const WINNERS = { "1-0": 0, "0-1": 1, "1/2-1/2": null };
// Beyond this many pawns a game is decided, and the chart has better use for its height.
const WIDEST_SCORE = 20;

const largest = (numbers, least) => numbers.reduce((most, number) => Math.max(most, number), least);

export class ReplayView {
  #number;
  #game = null;
  #stage = null;
  #charts = [];
  #reading = html("p", { class: "reading" });
  element = html("div", { class: "view replay" });

  constructor(number) {
    this.#number = number;
  }

  async open() {
    const game = (this.#game = await ask("game", { game: this.#number }));
    this.variant = variantOf(game.variant);
    const stage = (this.#stage = new Stage(this.variant, this));
    const line = new Line(game.variant, game.start, game.notes);
    const jump = (ply) => stage.jump(ply);
    this.#charts = [this.#scoreChart(jump), ...this.#timeCharts(jump)];
    const drop = this.#largestDrop();
    const tools = html(
      "div",
      { class: "buttons" },
      button("All games", () => location.assign("#match")),
      drop && button("Worst drop", () => jump(drop), { title: "The loser's move after which its score fell most" }),
      button("Analyse", () => analyseLine(line, stage.ply, stage.flipped)),
    );
    const title = html(
      "p",
      { class: "muted" },
      `Game ${game.game} · ${game.result.replaceAll("1/2", "½")} · ${game.reason}`,
    );
    const cards = [
      html("div", { class: "card" }, title, stage.status, this.#reading, tools),
      html(
        "div",
        { class: "card" },
        this.#charts.map((chart) => chart.element),
      ),
    ];
    setChildren(this.element, stage.element, html("aside", { class: "panel" }, cards, stage.moveList.element));
    const saved = recall("replay");
    const isSame =
      saved.game === game.game && Number.isInteger(saved.ply) && saved.ply >= 0 && saved.ply <= line.length;
    stage.flipped = isSame && Boolean(saved.flipped);
    await stage.show(line, isSame ? saved.ply : line.length);
  }

  close() {
    this.#stage?.close();
  }

  press(key) {
    return this.#stage?.press(key);
  }

  names() {
    return [this.#game.first, this.#game.second];
  }

  ending() {
    return { winner: WINNERS[this.#game.result], reason: this.#game.reason };
  }

  mayMove() {
    return false;
  }

  onChange() {
    const { ply, flipped, isAtEnd } = this.#stage;
    remember("replay", { game: this.#number, ply, flipped }, { inThisTabOnly: true });
    for (const chart of this.#charts) chart.moveCursor(ply);
    setChildren(
      this.#reading,
      ply > 0 && this.#readingOf(ply - 1),
      isAtEnd && this.#game.detail && html("span", { class: "danger" }, ` ${sentence(this.#game.detail)}`),
    );
  }

  #readingOf(index) {
    const { notes, depths, times, clocks, openingPlies } = this.#game;
    const score = this.#firstPlayersScore(index);
    const facts = [
      index < openingPlies && "from the opening",
      score !== null && scoreText(score),
      depths[index] !== null && `depth ${depths[index]}`,
      times[index] !== null && duration(times[index]),
      clocks[index] !== null && `${duration(clocks[index])} left`,
    ];
    return [html("b", {}, notes[index].label), ` ${facts.filter(Boolean).join(" · ")}`];
  }

  #firstPlayersScore(index) {
    const { notes, scores } = this.#game;
    return scores[index] && (notes[index].side ? -scores[index] : scores[index]);
  }

  /** One series for each engine, of what `figureAt` gives for its moves. */
  #series(figureAt, style = {}) {
    return this.names().map((name, side) => {
      const points = this.#game.notes.flatMap((note, index) =>
        note.side === side && figureAt(index) !== null ? [[index + 1, figureAt(index)]] : [],
      );
      return { name, points, ...style };
    });
  }

  #scoreChart(jump) {
    const chart = new Chart("Score", jump);
    const { scores, notes } = this.#game;
    const extent =
      1.1 *
      Math.min(
        largest(
          scores.filter((score) => !isForced(score)).map((score) => Math.abs(score) / 100),
          1,
        ),
        WIDEST_SCORE,
      );
    const series = this.#series((index) => this.#firstPlayersScore(index) && this.#firstPlayersScore(index) / 100);
    chart.draw({
      series,
      last: notes.length,
      range: [-extent, extent],
      format: (pawns) => signed(pawns, pawns % 1 ? 1 : 0),
    });
    return chart;
  }

  #timeCharts(jump) {
    const { times, clocks, notes } = this.#game;
    const plots = [
      ["Time per move", times, { bars: true }],
      ["Clock", clocks, {}],
    ];
    return plots
      .filter(([, figures]) => figures.some((figure) => figure !== null))
      .map(([title, figures, style]) => {
        const chart = new Chart(title, jump);
        const series = this.#series((index) => figures[index], { ...style, name: null });
        const most = largest(figures, 4);
        chart.draw({
          series,
          last: notes.length,
          range: [0, 1.05 * most],
          format: (time) => (most < 1000 ? `${time} ms` : `${time / 1000} s`),
        });
        chart.element.classList.add("low");
        return chart;
      });
  }

  /** Returns the ply of the loser's move after which its own score fell most, or null. */
  #largestDrop() {
    const { scores, notes } = this.#game;
    const { winner } = this.ending();
    // A fall from level to lost matters more than one from lost to hopeless.
    const prospects = (score) => Math.tanh(score / 1000);
    let [ply, deepest] = [null, 0];
    notes.forEach(({ side }, index) => {
      const [before, after] = [scores[index], scores[index + 2] ?? null];
      const fall = winner === 1 - side && before !== null && after !== null ? prospects(before) - prospects(after) : 0;
      if (fall > deepest) [ply, deepest] = [index + 1, fall];
    });
    return ply;
  }
}
