// One game of a match, with both engines' scores and clocks.

import { Stage } from "../board/stage.js";
import { ask, searchFor } from "../common/api.js";
import { Chart } from "../common/chart.js";
import { button, buttonRow, html, radioGroup, setChildren } from "../common/dom.js";
import { isProven, prospects, scoreText } from "../common/scores.js";
import { thisTab } from "../common/storage.js";
import { duration, labelOf, resultText, sentence, signed } from "../common/words.js";
import { variantOf } from "../games/index.js";
import { Game } from "../library/game.js";
import { openIn } from "../library/keeper.js";

const WINNERS = { "1-0": 0, "0-1": 1, "1/2-1/2": null };
// Beyond this many pawns a game is decided, and the chart has better use for its height.
const WIDEST_SCORE = 20;

const largest = (numbers, least) => numbers.reduce((most, number) => Math.max(most, number), least);

export class ReplayView {
  #number;
  #record = null;
  #stage = null;
  #charts = [];
  #reading = html("p", { class: "reading" });
  /** The worst drop's `ply`, and once it is known, the `better` move or a `fault`. */
  #drop = null;
  #search = new AbortController();
  element = html("div", { class: "view replay" });

  constructor(number) {
    this.#number = number;
  }

  async open() {
    const record = (this.#record = await ask("game", { game: this.#number }));
    if (this.#search.signal.aborted) return;
    const { variant, start, notes, first, second, result, reason, times, clocks } = record;
    const stage = (this.#stage = new Stage((this.variant = variantOf(variant)), this));
    const nodes = notes.map((note, index) => ({
      ...note,
      parent: index,
      remarks: {
        time: times[index] ?? undefined,
        clock: clocks[index] ?? undefined,
        score: this.#firstPlayersScore(index) ?? undefined,
      },
    }));
    const heading = {
      players: [first, second],
      ending: { winner: WINNERS[result], reason },
      tags: { Event: record.event, Round: String(record.game) },
    };
    const game = new Game({ variant, kind: "record", start, turn: record.turn, nodes, end: nodes.length, ...heading });
    const line = [game.root, ...game.mainLine()];
    const jump = (ply) => stage.jump(line[ply]);
    this.#charts = [this.#scoreChart(jump), ...this.#timeCharts(jump)];
    const drop = this.#largestDrop();
    const tools = buttonRow(
      button("All games", () => location.assign("#match")),
      drop &&
        button("Worst drop", () => this.#showDrop(line[drop]), {
          title: "The loser's move after which its score fell most",
        }),
      button("Analyse", () => openIn("analyse", variant, { draft: game.toJSON(), ...stage.place })),
    );
    const title = html("p", { class: "game-title" }, `Game ${record.game} · ${resultText(game.ending)} · ${reason}`);
    const cards = [
      html("div", { class: "card" }, title, stage.status, this.#reading, tools),
      this.#chartCard(),
      stage.moveList.element,
    ];
    setChildren(this.element, stage.element, html("aside", { class: "panel" }, cards));
    const saved = thisTab.read("replay");
    const isSame = saved?.game === record.game;
    stage.flipped = isSame && Boolean(saved.flipped);
    await stage.show(game, (isSame && line[saved.ply]) || game.end);
  }

  close() {
    this.#stage?.close();
    this.#search.abort();
  }

  redraw() {
    this.#stage?.draw();
  }

  press(key) {
    return this.#stage?.press(key);
  }

  names() {
    return this.#stage.game.players;
  }

  mayMove() {
    return false;
  }

  remark() {
    const { ply, better, fault } = this.#drop ?? {};
    const { node, variant } = this.#stage;
    if (ply !== node.ply) return null;
    const [before, after] = [ply - 1, ply + 1].map((index) => scoreText(variant, this.#firstPlayersScore(index)));
    let advice = fault ? sentence(fault) : "Looking for a better move…";
    if (better)
      advice =
        better.usi === node.note.usi
          ? "A short search finds no better move, so the fault may lie earlier."
          : `Better was ${labelOf(better)}.`;
    return html(
      "span",
      { class: "drop" },
      html("b", { class: "danger" }, "Worst drop"),
      `: after ${labelOf(node.note)}, ${this.names()[node.note.side]}'s own score went from ${before} to ${after}. ${advice}`,
    );
  }

  onChange() {
    const { node, flipped, isAtEnd } = this.#stage;
    const { ply, better } = this.#drop ?? {};
    thisTab.write("replay", { game: this.#number, ply: node.ply, flipped });
    for (const chart of this.#charts) chart.moveCursor(node.ply);
    const isShown = ply === node.ply && better && better.usi !== node.note.usi;
    this.#stage.drawArrows(
      "better",
      isShown ? [{ move: better, side: better.side, tone: "better", label: "better" }] : [],
    );
    setChildren(
      this.#reading,
      node.ply > 0 && this.#readingOf(node.ply - 1),
      isAtEnd && this.#record.detail && html("span", { class: "danger" }, ` ${sentence(this.#record.detail)}`),
    );
  }

  async #showDrop(node) {
    const stage = this.#stage;
    const isKnown = this.#drop && !this.#drop.fault;
    if (!isKnown) this.#drop = { ply: node.ply };
    stage.show(stage.game, node);
    if (isKnown) return;
    try {
      const answer = await searchFor("hint", stage.game.question(node.parent), this.#search.signal);
      if (!answer) return;
      Object.assign(this.#drop, answer.move ? { better: answer.move } : { fault: "it could have declared a win" });
    } catch (error) {
      this.#drop.fault = error.message;
    }
    stage.drawStatus();
    this.onChange();
  }

  #readingOf(index) {
    const { notes, depths, times, clocks, openingPlies } = this.#record;
    const score = this.#firstPlayersScore(index);
    const facts = [
      index < openingPlies && "from the opening",
      score !== null && scoreText(this.variant, score),
      depths[index] !== null && `depth ${depths[index]}`,
      times[index] !== null && duration(times[index]),
      clocks[index] !== null && `${duration(clocks[index])} left`,
    ];
    return [html("b", {}, labelOf(notes[index])), ` ${facts.filter(Boolean).join(" · ")}`];
  }

  #firstPlayersScore(index) {
    const { notes, scores } = this.#record;
    return scores[index] && (notes[index].side ? -scores[index] : scores[index]);
  }

  /** One chart at a time, so that the move list keeps its room. */
  #chartCard() {
    const reveal = (chosen) =>
      this.#charts.forEach((chart, index) => (chart.element.hidden = index !== Number(chosen)));
    const tabs = radioGroup(
      "Chart",
      this.#charts.map(({ title }, index) => [index, title]),
      0,
      reveal,
    );
    reveal(0);
    return html(
      "div",
      { class: "card tabbed" },
      tabs.element,
      this.#charts.map((chart) => chart.element),
    );
  }

  /** One series for each engine, of what `figureAt` gives for its moves. */
  #series(figureAt, style = {}) {
    const { first, second, notes } = this.#record;
    return [first, second].map((name, side) => {
      const points = notes.flatMap((note, index) =>
        note.side === side && figureAt(index) !== null ? [[index + 1, figureAt(index)]] : [],
      );
      return { name, points, ...style };
    });
  }

  #scoreChart(jump) {
    const chart = new Chart("Score", jump);
    const { scores, notes } = this.#record;
    const guesses = scores.filter((score) => !isProven(this.variant, score)).map((score) => Math.abs(score) / 100);
    const extent = 1.1 * Math.min(largest(guesses, 1), WIDEST_SCORE);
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
    const { times, clocks, notes } = this.#record;
    const plots = [
      ["Time per move", times, { bars: true }],
      ["Clock", clocks, {}],
    ];
    return plots
      .filter(([, figures]) => figures.some((figure) => figure !== null))
      .map(([title, figures, style]) => {
        const chart = new Chart(title, jump);
        const most = largest(figures, 4);
        const format = (time) => (most < 1000 ? `${time} ms` : `${time / 1000} s`);
        chart.draw({
          series: this.#series((index) => figures[index], style),
          last: notes.length,
          range: [0, 1.05 * most],
          format,
        });
        return chart;
      });
  }

  /** Returns the ply of the loser's move after which its own score fell most, or null. */
  #largestDrop() {
    const { scores, notes, result } = this.#record;
    // A fall from level to lost matters more than one from lost to hopeless.
    let [ply, deepest] = [null, 0];
    notes.forEach(({ side }, index) => {
      const [before, after] = [scores[index], scores[index + 2] ?? null];
      const fall =
        WINNERS[result] === 1 - side && before !== null && after !== null
          ? prospects(this.variant, before) - prospects(this.variant, after)
          : 0;
      if (fall > deepest) [ply, deepest] = [index + 1, fall];
    });
    return ply;
  }
}
