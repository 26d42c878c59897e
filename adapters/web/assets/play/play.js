// A game against Henka, or between two people.

import { RESET_MILLISECONDS } from "../board/animation.js";
import { analyseLine, showSaved } from "../board/handover.js";
import { Line } from "../board/line.js";
import { Stage } from "../board/stage.js";
import { follow } from "../common/api.js";
import { button, field, html, pause, select } from "../common/dom.js";
import { confirmed, notify } from "../common/notices.js";
import { prefer, preference, recall, remember } from "../common/storage.js";

const TWO_PEOPLE = 0;
const FIRST_LEVEL = 1;
// An instant reply would hide which piece moved.
const SHORTEST_THOUGHT = 350;

export class PlayView {
  #variant;
  #levels;
  #stage;
  #level = FIRST_LEVEL;
  #side = 0;
  /** A resignation or a declaration, with the line that it ended. */
  #ending = null;
  #reply = null;
  #hint = null;
  #hasFailed = false;
  #controls;

  constructor(variant, levels) {
    [this.#variant, this.#levels] = [variant, levels];
    const stage = (this.#stage = new Stage(variant, this));
    const opponents = [...levels.map((name, index) => [index + 1, `Henka: ${name}`]), [TWO_PEOPLE, "Two people"]];
    const sides = [0, 1].map((side) => [side, `${variant.sides[side]} (${side ? "second" : "first"})`]);
    const controls = (this.#controls = {
      level: select("Opponent", opponents, (value) => this.#seat(Number(value), this.#side)),
      side: select("You play", sides, (value) => this.#seat(this.#level, Number(value))),
      undo: button("Undo", () => this.#undo()),
      hint: button("Hint", () => this.#askHint()),
      resign: button("Resign", () => this.#resign()),
      declare: button("Declare a win", () => this.#end(stage.position.turn, "declaration"), {
        class: "primary",
        hidden: true,
      }),
      retry: button("Ask Henka again", () => this.#retry(), { class: "primary", hidden: true }),
      restart: button("New game", () => this.#restart()),
      tip: html("p", { class: "tip", hidden: true }, variant.tip),
    });
    const analyse = button("Analyse", () => analyseLine(stage.line, stage.ply, stage.flipped));
    const panel = html(
      "aside",
      { class: "panel" },
      html(
        "div",
        { class: "card" },
        stage.status,
        html(
          "div",
          { class: "buttons" },
          controls.undo,
          controls.hint,
          controls.resign,
          controls.declare,
          controls.retry,
        ),
      ),
      stage.moveList.element,
      html(
        "div",
        { class: "card" },
        html("div", { class: "fields" }, field("Opponent", controls.level), field("You play", controls.side)),
        html("div", { class: "buttons" }, controls.restart, analyse),
      ),
    );
    stage.moveList.element.prepend(controls.tip);
    this.element = html("div", { class: "view play" }, stage.element, panel);
  }

  async open() {
    const saved = recall(`play.${this.#variant.name}`);
    const isLevel = (level) => Number.isInteger(level) && level >= 0 && level <= this.#levels.length;
    this.#level = [saved.level, preference("level"), FIRST_LEVEL].find(isLevel);
    this.#side = saved.side === 1 ? 1 : 0;
    this.#stage.flipped = Boolean(saved.flipped);
    await showSaved(this.#stage, saved, (line) => (this.#ending = saved.ending && { ...saved.ending, line }));
  }

  close() {
    this.#stage.close();
    this.#stopThinking();
  }

  press(key) {
    return this.#stage.press(key);
  }

  names() {
    if (this.#level === TWO_PEOPLE) return [0, 1].map((side) => this.#variant.sides[side]);
    return this.#side ? ["Henka", "You"] : ["You", "Henka"];
  }

  ending() {
    const { line, winner, reason } = this.#ending ?? {};
    return line === this.#stage.line ? { winner, reason } : null;
  }

  headline() {
    if (!this.#stage.isAtEnd)
      return this.#stage.ply ? `Looking back at move ${this.#stage.ply}` : "Looking back at the start";
    if (this.#level === TWO_PEOPLE) return null;
    if (this.#isHenkasTurn()) return this.#hasFailed ? "Henka could not move" : "Henka is thinking…";
    return this.#hint && !this.#hint.isDone ? "Looking for a hint…" : "Your move";
  }

  mayMove() {
    return this.#stage.isAtEnd && !this.#isHenkasTurn();
  }

  onMove(move, wasDragged) {
    this.#stage.extend(move, wasDragged);
  }

  onChange() {
    const stage = this.#stage;
    const game = {
      ...stage.line.saved(),
      ending: this.ending(),
      level: this.#level,
      side: this.#side,
      flipped: stage.flipped,
    };
    remember(`play.${this.#variant.name}`, game);
    if (this.#reply && this.#reply.line !== stage.line) this.#stopThinking();
    if (this.#hint?.position !== stage.position) this.#dropHint();
    if (stage.isAtEnd && !stage.outcome && this.#isHenkasTurn() && !this.#reply) this.#askReply();
    this.#drawControls();
  }

  #isHenkasTurn() {
    return this.#level !== TWO_PEOPLE && this.#stage.position.turn !== this.#side;
  }

  #drawControls() {
    const { level, side, undo, hint, resign, declare, retry, restart, tip } = this.#controls;
    const stage = this.#stage;
    const isLive = stage.isAtEnd && !stage.outcome;
    [level.value, side.value] = [this.#level, this.#side];
    side.disabled = this.#level === TWO_PEOPLE;
    undo.disabled = !this.ending() && this.#lastOwnPly() < 0;
    hint.disabled = !isLive || this.#isHenkasTurn();
    resign.disabled = !isLive;
    declare.hidden = hint.disabled || !stage.position.canDeclare;
    retry.hidden = !this.#hasFailed;
    restart.classList.toggle("primary", Boolean(stage.outcome));
    tip.hidden = stage.line.length > 3;
    stage.drawStatus();
  }

  async #askReply() {
    const { line, position } = this.#stage;
    const reply = (this.#reply = { line, control: new AbortController() });
    const shortest = pause(position.last?.reset.length ? RESET_MILLISECONDS : SHORTEST_THOUGHT);
    try {
      const answer = await this.#search("move", reply.control);
      await shortest;
      if (reply.control.signal.aborted) return;
      if (answer.declares) return this.#end(position.turn, "declaration");
      await this.#stage.show(line.plus([answer.move]));
    } catch (error) {
      notify(error.message, ["Try again", () => this.#retry()]);
    }
    // A move that reached the board has changed the line, and so ended this reply.
    if (this.#reply === reply) {
      this.#hasFailed = true;
      this.#drawControls();
    }
  }

  async #search(route, control) {
    let answer;
    await follow(
      route,
      { ...this.#stage.line.question(), level: this.#level },
      control.signal,
      (report) => (answer = report),
    );
    return answer;
  }

  #retry() {
    this.#stopThinking();
    this.#stage.show(this.#stage.line);
  }

  #stopThinking() {
    this.#reply?.control.abort();
    this.#reply = null;
    this.#hasFailed = false;
    this.#dropHint();
  }

  #dropHint() {
    this.#hint?.control.abort();
    this.#hint = null;
  }

  async #askHint() {
    this.#dropHint();
    const hint = (this.#hint = { position: this.#stage.position, control: new AbortController() });
    this.#stage.drawStatus();
    try {
      const answer = await this.#search("hint", hint.control);
      if (hint.control.signal.aborted) return;
      if (answer.move) this.#stage.drawArrows([{ move: answer.move }]);
      else this.#controls.declare.focus();
    } catch (error) {
      notify(error.message, ["Try again", () => this.#askHint()]);
    }
    hint.isDone = true;
    this.#stage.drawStatus();
  }

  #lastOwnPly() {
    return this.#stage.line.notes.findLastIndex((note) => this.#level === TWO_PEOPLE || note.side === this.#side);
  }

  #undo() {
    const { line } = this.#stage;
    const ending = this.ending();
    const isOwnAct =
      ending && (ending.reason === "resignation" || this.#level === TWO_PEOPLE || ending.winner === this.#side);
    this.#stopThinking();
    this.#stage.show(line.upTo(isOwnAct || this.#lastOwnPly() < 0 ? line.length : this.#lastOwnPly()));
  }

  #end(winner, reason) {
    this.#stopThinking();
    this.#ending = { winner, reason, line: this.#stage.line };
    this.#stage.show(this.#stage.line);
  }

  async #resign() {
    const loser = this.#level === TWO_PEOPLE ? this.#stage.position.turn : this.#side;
    const isSure = await confirmed(`Resign as ${this.#variant.sides[loser]}?`, "Resign");
    if (isSure && !this.#stage.outcome) this.#end(1 - loser, "resignation");
  }

  async #restart() {
    const stage = this.#stage;
    const isUnderway = this.#lastOwnPly() >= 0 && !(stage.position.outcome || this.ending());
    if (isUnderway && !(await confirmed("Abandon this game?", "New game"))) return;
    this.#stopThinking();
    stage.show(new Line(this.#variant.name));
  }

  #seat(level, side) {
    if (side !== this.#side) this.#stage.flipped = side === 1;
    [this.#level, this.#side] = [level, side];
    prefer("level", level);
    this.#retry();
  }
}
