// The review of a whole game: a graph of its scores, its mistakes, and for each the better line as a variation.

import { markName } from "../board/moves.js";
import { follow } from "../common/api.js";
import { Chart } from "../common/chart.js";
import { button, html, setChildren } from "../common/dom.js";
import { askingAnalyst } from "../common/guest.js";
import { notify, retract } from "../common/notices.js";
import { prospects, scoreText } from "../common/scores.js";
import { capitalized, counted, labelOf, signed } from "../common/words.js";

const MARKS = [
  ["?!", "inaccuracy", "inaccuracies"],
  ["?", "mistake", "mistakes"],
  ["??", "blunder", "blunders"],
];

const LONGEST_LINE = 6;

export class Review {
  #stage;
  #onEdit;
  #control = null;
  #chart = new Chart("Score", (ply) => this.#stage.jump([this.#stage.game.root, ...this.#stage.game.mainLine()][ply]));
  #start = button("Review the game", () => this.#run(), {
    title: "Score every move of the main line, and mark the mistakes",
  });
  #progress = html("progress", { "aria-label": "Review" });
  #count = html("span", { class: "muted" });
  #running = html(
    "div",
    { class: "reviewing" },
    this.#progress,
    this.#count,
    button("Stop", () => this.#control.abort()),
  );
  #tally = html("div", { class: "tally" });
  #extent = html("span");
  #idle = html("div", { class: "reviewed" }, this.#extent, this.#start);
  element = html("div", { class: "card review" }, this.#chart.element, this.#tally, this.#running, this.#idle);

  /** `onEdit` is called when the game has changed. */
  constructor(stage, onEdit) {
    [this.#stage, this.#onEdit] = [stage, onEdit];
  }

  close() {
    this.#control?.abort();
  }

  /** Reviews the game, unless that has been done. */
  ensure() {
    if (this.#stage.game && this.#countScored() < this.#stage.game.mainLine().length) this.#run();
  }

  #countScored() {
    return this.#stage.game.mainLine().filter((node) => node.remarks.best).length;
  }

  async #run() {
    const { game } = this.#stage;
    const line = game.mainLine();
    const { signal } = (this.#control = new AbortController());
    const note = ({ ply, before, score, verdict, best, line: better }) => {
      if (game !== this.#stage.game) return this.#control.abort();
      const node = line[ply - 1];
      // A score with a `best` is the review's, and is kept beside the record's own.
      if (ply === 1) Object.assign(game.root.remarks, { score: before, best: "none" });
      Object.assign(node.remarks, { score, best, verdict: verdict ?? undefined });
      retract("review");
      if (verdict) game.addLine(node.parent, better.slice(0, LONGEST_LINE));
      this.#onEdit();
      this.#advance(ply, line.length);
      this.#stage.drawMoves();
      if (node === this.#stage.node) this.#stage.drawStatus();
    };
    this.#advance(0, line.length);
    try {
      await follow("review", askingAnalyst(game.question(line.at(-1))), signal, note);
    } catch (error) {
      notify(error.message, null, "review");
    }
    this.#control = null;
    this.update();
  }

  #advance(done, all) {
    this.#progress.value = done / all;
    this.#count.textContent = `${done} of ${all}`;
    this.update();
  }

  update() {
    const { game, node, variant } = this.#stage;
    const line = game.mainLine();
    const scored = [game.root, ...line].filter(({ remarks }) => remarks.score !== undefined);
    const reviewed = this.#countScored();
    this.element.hidden = !line.length;
    this.#running.hidden = !this.#control;
    this.#idle.hidden = Boolean(this.#control);
    this.#start.textContent = reviewed ? "Review again" : "Review the game";
    this.#extent.hidden = !reviewed;
    this.#extent.className = reviewed < line.length ? "warning" : "muted";
    this.#extent.textContent =
      reviewed < line.length ? `Partial: ${reviewed} of ${line.length} moves reviewed` : "All moves reviewed";
    this.#chart.element.hidden = scored.length < 2 && !this.#control;
    this.#tally.hidden = !reviewed || Boolean(this.#control);
    const point = ({ ply, remarks }) => [ply, prospects(variant, remarks.score)];
    const marks = scored
      .filter(({ remarks }) => remarks.verdict)
      .map((each) => [...point(each), markName(each.remarks.verdict)]);
    const levels = [-1000, 0, 1000].map((score) => [prospects(variant, score), signed(score / 100, 0)]);
    this.#chart.draw({
      series: [{ points: scored.map(point), filled: true }],
      last: line.length,
      range: [-1, 1],
      levels,
      marks,
    });
    this.#chart.moveCursor(node.path().findLast((each) => line[each.ply - 1] === each)?.ply ?? 0);
    setChildren(
      this.#tally,
      [0, 1].map((side) => this.#tallyOf(side, line)),
    );
    const better = this.#betterThan(node);
    this.#stage.drawArrows(
      "review",
      better ? [{ move: better.note, side: better.note.side, tone: "better", label: "better" }] : [],
    );
  }

  #tallyOf(side, line) {
    const counts = MARKS.map(([mark, one, many]) => {
      const marked = line.filter(({ note, remarks }) => note.side === side && remarks.verdict === mark);
      const next = () => this.#stage.jump(marked.find(({ ply }) => ply > this.#stage.node.ply) ?? marked[0]);
      return button(counted(marked.length, one, many), next, {
        class: one,
        disabled: !marked.length,
        title: "Go to the next",
      });
    });
    return [html("strong", {}, this.#stage.variant.sides[side]), counts];
  }

  #betterThan(node) {
    const better = node.remarks.verdict && node.parent.child(node.remarks.best);
    return better !== node && better;
  }

  /** What the review says of the move on the board, or null. */
  verdict() {
    const { node, variant } = this.#stage;
    const { verdict: mark, score, best } = node.remarks;
    if (!mark) return null;
    const [before, better] = [node.parent.remarks.score, this.#betterThan(node)];
    const fall =
      before !== undefined && score !== undefined && `: ${scoreText(variant, before)} → ${scoreText(variant, score)}`;
    return html(
      "span",
      { class: "verdict" },
      html("b", { class: markName(mark) }, capitalized(markName(mark))),
      fall,
      ". ",
      best === "win" && "A win could have been declared.",
      better && ["Better was ", button(labelOf(better.note), () => this.#stage.jump(better), { class: "link" }), "."],
    );
  }
}
