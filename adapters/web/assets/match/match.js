// A match's standings, its Elo and LLR over time, and its games.

import { ask } from "../common/api.js";
import { Chart } from "../common/chart.js";
import { html, setChildren } from "../common/dom.js";
import { clearNotice, notify } from "../common/notices.js";
import { capitalized, counted, signed } from "../common/words.js";
import { variantOf } from "../games/index.js";
import { GameList } from "./game-list.js";
import { crosstable, headlineFigures, sprtVerdict, standingsTable } from "./standings.js";

const POLLING = 1500;

function progressText({ status, planned, summary }) {
  const games = planned
    ? `${summary.games.toLocaleString("en")} of ${planned.toLocaleString("en")}`
    : counted(summary.games, "game");
  return status === "finished" ? `Finished, ${counted(summary.games, "game")}` : `${capitalized(status)}, ${games}`;
}

/** Of two engines the first is shown, with its interval. Of more, all are. */
function eloPlot(histories, { games, engines }) {
  const hasBand = histories.length === 1;
  const known = histories.map((history) => history.filter(({ elo }) => elo !== null));
  const series = known.map((history, index) => ({
    name: engines[index].name,
    points: history.map(({ games: at, elo }) => [at, elo]),
    band:
      hasBand &&
      history.filter(({ error }) => error !== null).map(({ games: at, elo, error }) => [at, elo - error, elo + error]),
  }));
  // The first games swing so widely that they would flatten the rest.
  const settled = known.flatMap((history) => history.slice(history.length / 6));
  const levels = [0, ...settled.flatMap(({ elo, error }) => (hasBand && error ? [elo - error, elo + error] : elo))];
  const [low, high] = [Math.min(...levels), Math.max(...levels)];
  const margin = Math.max((high - low) / 8, 5);
  return { series, last: games, range: [low - margin, high + margin], format: (value) => signed(value, 0) };
}

function llrPlot(history, { games, engines, sprt: { lower, upper } }) {
  const points = [[0, 0], ...history.filter(({ llr }) => llr !== null).map(({ games: at, llr }) => [at, llr])];
  const levels = [lower, upper, ...points.map(([, llr]) => llr)];
  const rules = [
    [upper, `H1 at ${signed(upper, 2)}`],
    [lower, `H0 at ${signed(lower, 2)}`],
  ];
  return {
    series: [{ name: engines[0].name, points }],
    last: games,
    range: [Math.min(...levels) * 1.1, Math.max(...levels) * 1.1],
    rules,
  };
}

export class MatchView {
  #title = html("div", { class: "page-title" });
  #warnings = html("div", { class: "card warning" });
  #figures = html("div", { class: "figures" });
  #tables = html("div", { class: "tables" });
  #elo = new Chart("Elo by games played");
  #llr = new Chart("LLR by games played");
  #charts = html("div", { class: "charts" });
  #games = new GameList();
  #shown = "";
  #timer = null;
  #hasFailed = false;
  #isClosed = false;
  element = html(
    "div",
    { class: "sheet match" },
    this.#title,
    this.#warnings,
    this.#figures,
    this.#tables,
    this.#charts,
    this.#games.element,
  );

  async open() {
    await this.#refresh();
    this.#poll();
  }

  close() {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  // A match that has stopped may be resumed, so it is watched too.
  #poll() {
    if (this.#isClosed) return;
    this.#timer = setTimeout(async () => {
      try {
        if (!document.hidden) await this.#refresh();
        if (this.#hasFailed) clearNotice();
        this.#hasFailed = false;
      } catch (error) {
        if (!this.#hasFailed && !this.#isClosed) notify(error.message);
        this.#hasFailed = true;
      }
      this.#poll();
    }, POLLING);
  }

  async #refresh() {
    const match = await ask("match");
    const { name, variant, status, summary, histories } = match;
    this.variant = variantOf(variant);
    const state = JSON.stringify(match);
    if (state === this.#shown) return;
    const badge = html("span", { class: `badge ${status}` }, progressText(match));
    setChildren(
      this.#title,
      html("h1", {}, name),
      html("span", { class: "muted" }, this.variant?.title ?? variant),
      badge,
    );
    setChildren(
      this.#warnings,
      summary.warnings.map((warning) => html("p", {}, warning)),
    );
    setChildren(this.#figures, summary.sprt && sprtVerdict(match), headlineFigures(match));
    setChildren(this.#tables, standingsTable(match), summary.engines.length > 2 && crosstable(match));
    setChildren(
      this.#charts,
      [this.#elo, summary.sprt && this.#llr].map((chart) => chart && html("div", { class: "card" }, chart.element)),
    );
    this.#elo.draw(eloPlot(histories, summary));
    if (summary.sprt) this.#llr.draw(llrPlot(histories[0], summary));
    await this.#games.update(summary);
    this.#shown = state;
  }
}
