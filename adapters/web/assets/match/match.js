// A match's standings, its Elo and LLR over time, and its games.

import { ask } from "../common/api.js";
import { Chart } from "../common/chart.js";
import { classes, html, setChildren } from "../common/dom.js";
import { clearNotice, notify } from "../common/notices.js";
import { counted, duration, signed } from "../common/words.js";
import { variantOf } from "../games/index.js";
import { GameList } from "./game-list.js";

const POLLING = 1500;

const eloText = ({ elo, elo_error: error }) =>
  elo === null ? "–" : signed(elo, 1) + (error === null ? "" : ` ± ${error.toFixed(1)}`);

function standings({ summary, limits }) {
  const headings = ["Engine", "Elo", "Points", "Won", "Drawn", "Lost", "Forfeits", "Time", "Limit"];
  const rows = summary.engines
    .map((engine, index) => ({ ...engine, limit: limits[index] }))
    .sort((one, other) => other.points - one.points)
    .map((engine) => {
      const forfeits = Object.entries(engine.forfeit_reasons)
        .map(([reason, count]) => `${count} ${reason}`)
        .join(", ");
      const cells = [
        eloText(engine),
        engine.points,
        engine.wins,
        engine.draws,
        engine.losses,
        forfeits || 0,
        duration(engine.time_used * 1000),
        engine.limit,
      ];
      return html(
        "tr",
        {},
        html("th", { scope: "row", title: engine.name }, engine.name),
        cells.map((cell) => html("td", {}, cell)),
      );
    });
  return html(
    "table",
    { class: "standings" },
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        headings.map((heading) => html("th", {}, heading)),
      ),
    ),
    html("tbody", {}, rows),
  );
}

function figures({ summary }) {
  const { sprt, llr, los, pentanomial } = summary;
  const figure = (caption, value, remark) =>
    html(
      "div",
      { class: "card figure" },
      html("span", { class: "muted" }, caption),
      html("strong", {}, value),
      html("span", { class: "muted" }, remark),
    );
  const verdict = sprt && (sprt.verdict ? `${sprt.verdict} accepted` : "undecided");
  return [
    figure(
      `Elo of ${summary.engines[0].name}`,
      eloText(summary),
      los === null ? "no pair finished" : `${(los * 100).toFixed(1)}% likely stronger`,
    ),
    figure(
      "Won, drawn, lost",
      [summary.wins, summary.draws, summary.losses].join(" · "),
      `pairs by score: ${pentanomial.join(", ")}`,
    ),
    sprt && figure(`LLR of ${sprt.elo1} Elo over ${sprt.elo0}`, llr === null ? "–" : signed(llr, 2), verdict),
  ];
}

function eloPlot(history, games) {
  const known = history.filter(({ elo }) => elo !== null);
  const band = known
    .filter(({ error }) => error !== null)
    .map(({ games: at, elo, error }) => [at, elo - error, elo + error]);
  // The first games swing so widely that they would flatten the rest.
  const settled = [
    0,
    ...known.slice(known.length / 6).flatMap(({ elo, error }) => [elo - (error ?? 0), elo + (error ?? 0)]),
  ];
  const [low, high] = [Math.min(...settled), Math.max(...settled)];
  const margin = Math.max((high - low) / 8, 5);
  return {
    series: [{ points: known.map(({ games: at, elo }) => [at, elo]), band }],
    last: games,
    range: [low - margin, high + margin],
    format: (value) => signed(value, 0),
  };
}

function llrPlot(history, games, { lower, upper }) {
  const points = [[0, 0], ...history.filter(({ llr }) => llr !== null).map(({ games: at, llr }) => [at, llr])];
  const levels = [lower, upper, ...points.map(([, llr]) => llr)];
  const rules = [
    [upper, `H1 at ${signed(upper, 2)}`],
    [lower, `H0 at ${signed(lower, 2)}`],
  ];
  return { series: [{ points }], last: games, range: [Math.min(...levels) * 1.1, Math.max(...levels) * 1.1], rules };
}

export class MatchView {
  #title = html("div", { class: "match-title" });
  #figures = html("div", { class: "figures" });
  #standings = html("div", { class: "card scroller" });
  #elo = new Chart("Elo by games played, with its 95% interval");
  #llr = new Chart("LLR by games played");
  #charts = html("div", { class: "charts" });
  #games = new GameList();
  #shown = "";
  #timer = null;
  #hasFailed = false;
  #isClosed = false;
  element = html(
    "div",
    { class: "match" },
    this.#title,
    this.#figures,
    this.#standings,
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
    const { name, variant, running, summary, history } = match;
    this.variant = variantOf(variant);
    const state = JSON.stringify([running, summary]);
    if (state === this.#shown) return;
    const badge = html("span", { class: classes("badge", running && "live") }, running ? "running" : "not running");
    setChildren(
      this.#title,
      html("h1", {}, name),
      html("span", { class: "muted" }, `${variantOf(variant)?.title ?? variant} · ${counted(summary.games, "game")}`),
      badge,
    );
    setChildren(this.#figures, figures(match));
    setChildren(this.#standings, standings(match));
    setChildren(
      this.#charts,
      [this.#elo, summary.sprt && this.#llr].map((chart) => chart && html("div", { class: "card" }, chart.element)),
    );
    this.#elo.draw(eloPlot(history, summary.games));
    if (summary.sprt) this.#llr.draw(llrPlot(history, summary.games, summary.sprt));
    await this.#games.update(summary);
    this.#shown = state;
  }
}
