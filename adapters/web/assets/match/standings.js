// A match's figures and tables. Each Elo comes from the server in the command line's own words.

import { classes, html } from "../common/dom.js";
import { duration } from "../common/words.js";

const typeset = (figures) => figures.replace("+/-", "±").replaceAll("-", "−");
const record = ({ wins, losses, draws }) => `+${wins} −${losses} =${draws}`;
const share = ({ points, games }) => points / Math.max(games, 1);

function ranked({ summary, limits, elos }) {
  const engines = summary.engines.map((engine, index) => ({
    ...engine,
    limit: limits[index],
    eloText: typeset(elos[index]),
  }));
  return engines.sort((one, other) => share(other) - share(one));
}

function table(className, headings, rows) {
  const head = html(
    "tr",
    {},
    headings.map((heading) => html("th", {}, heading)),
  );
  const body = rows.map(([name, ...cells]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, name),
      cells.map((cell) => html("td", {}, cell)),
    ),
  );
  return html(
    "div",
    { class: "card scroller" },
    html("table", { class: className }, html("thead", {}, head), html("tbody", {}, body)),
  );
}

export function standingsTable(match) {
  const rows = ranked(match).map((engine) => {
    const forfeits = Object.entries(engine.forfeit_reasons).map(([reason, count]) => `${count} ${reason}`);
    return [
      engine.name,
      engine.eloText,
      engine.points,
      engine.wins,
      engine.draws,
      engine.losses,
      forfeits.join(", ") || 0,
      engine.depth?.toFixed(1) ?? "·",
      engine.nps?.toLocaleString("en") ?? "·",
      duration(engine.time_used * 1000),
      engine.limit,
    ];
  });
  const results = ["Engine", "Elo", "Points", "Won", "Drawn", "Lost", "Forfeits"];
  return table("standings", [...results, "Depth", "Nodes/s", "Time", "Limit"], rows);
}

/** A cell holds the row's wins, losses and draws against the column's engine. */
export function crosstable(match) {
  const names = ranked(match).map(({ name }) => name);
  const cell = (name, opponent) => {
    const score = Object.hasOwn(match.summary.crosstable[name], opponent) && match.summary.crosstable[name][opponent];
    return score
      ? html(
          "span",
          { class: classes(score.wins > score.losses && "good", score.wins < score.losses && "danger") },
          record(score),
        )
      : "·";
  };
  const rows = names.map((name, rank) => [`${rank + 1}. ${name}`, ...names.map((opponent) => cell(name, opponent))]);
  return table(
    "crosstable",
    ["Crosstable", ...names.map((name, rank) => html("span", { title: name }, `against ${rank + 1}`))],
    rows,
  );
}

export function sprtVerdict({ summary: { sprt, llr, engines } }) {
  const { verdict, lower, upper, elo0, elo1, model } = sprt;
  const figures = `${llr?.toFixed(2) ?? "?"} (${lower.toFixed(2)}, ${upper.toFixed(2)}) [${elo0}, ${elo1}]`;
  const [className, headline] = { H1: ["passed", "Passed: H1 accepted"], H0: ["failed", "Failed: H0 accepted"] }[
    verdict
  ] ?? ["", "Undecided"];
  return html(
    "div",
    { class: classes("card sprt", className) },
    html("strong", {}, headline),
    html("p", {}, "LLR ", html("b", {}, typeset(figures)), ` in ${model} Elo`),
    html(
      "span",
      { class: "muted" },
      `SPRT of ${engines[0].name} against ${engines.length > 2 ? "the others" : engines[1].name}`,
    ),
  );
}

export function headlineFigures(match) {
  const { summary, elos } = match;
  const figure = (caption, value, remark) =>
    html(
      "div",
      { class: "card figure" },
      html("span", { class: "muted" }, caption),
      html("strong", {}, value),
      html("span", { class: "muted" }, remark),
    );
  if (summary.engines.length > 2) {
    const [best] = ranked(match);
    const leaders = summary.engines.filter((engine) => share(engine) === share(best)).map(({ name }) => name);
    return (
      summary.games > 0 &&
      figure(
        leaders.length > 1 ? "Sharing the lead" : "In the lead",
        leaders.join(", "),
        `${(100 * share(best)).toFixed(1)}% of the points`,
      )
    );
  }
  const likelihood = summary.los === null ? "no pair finished" : `${(summary.los * 100).toFixed(1)}% likely stronger`;
  return [
    figure(`Elo of ${summary.engines[0].name}`, typeset(elos[0]), likelihood),
    figure(
      "Won, drawn, lost",
      [summary.wins, summary.draws, summary.losses].join(" · "),
      `pairs by score: ${summary.pentanomial.join(", ")}`,
    ),
    figure("First player", typeset(match.firstPlayer), record(summary.first_player)),
  ];
}
