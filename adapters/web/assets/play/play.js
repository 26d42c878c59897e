// A game against Henka, or between two people. Its players are fixed when it begins.

import { RESET_MILLISECONDS } from "../board/animation.js";
import { Stage } from "../board/stage.js";
import { connection, isServerAway, reachServer, searchFor } from "../common/api.js";
import { inTurn, uniqueName } from "../common/browser.js";
import { button, buttonRow, html, iconButton, pause, setChildren } from "../common/dom.js";
import { askingAnalyst } from "../common/guest.js";
import { confirmed, inform, notify, retract } from "../common/notices.js";
import { endingText } from "../common/words.js";
import { exportDialog } from "../library/exporting.js";
import { Game } from "../library/game.js";
import { Keeper, openIn } from "../library/keeper.js";
import { share } from "../library/sharing.js";
import { GameClock } from "./clock.js";
import { firstGame, newGameDialog } from "./new-game.js";

// An instant reply would hide which piece moved.
const SHORTEST_THOUGHT = 350;
const MOVES_WITH_TIP = 3;
// A click that was meant for the game must not land on a button that its end has just put there.
const RESULT_MILLISECONDS = 1200;

export class PlayView {
  #levels;
  #id;
  #stage;
  #keeper;
  #clock = null;
  #reply = null;
  #hint = null;
  #hasFailed = false;
  #controls;
  #banner = html("div", { class: "result-banner", hidden: true });
  #onConnection = () => this.#stage.position && this.#drawControls();

  constructor(variant, id, levels) {
    [this.variant, this.#id, this.#levels] = [variant, id, levels];
    const stage = (this.#stage = new Stage(variant, this));
    this.#keeper = new Keeper("play", variant.name, () => this.#begin());
    const controls = (this.#controls = {
      resume: button("Back to the game", () => stage.jump(this.#game.end), { class: "primary" }),
      retry: button("Ask again", () => this.#retry(), { class: "primary" }),
      start: button("Start the clock", () => this.#startClock(), { class: "primary" }),
      declare: button("Declare a win", () => this.#end(stage.position.turn, "declaration"), { class: "primary" }),
      rematch: button("Rematch", () => this.#rematch(), { class: "primary" }),
      review: button("Review", () => this.#analyse({ reviews: true })),
      undo: button("Undo", () => this.#undo()),
      hint: button("Hint", () => this.#askHint()),
      resign: button("Resign", () => this.#resign()),
    });
    const others = buttonRow(
      button("New game", () => newGameDialog(variant, levels)),
      button("Analyse", () => this.#analyse()),
      button("Export", () => exportDialog(this.#game.toJSON(), stage.position)),
      button("Share", () => share(stage)),
    );
    const actions = html("div", { class: "card" }, stage.status, buttonRow(Object.values(controls)));
    controls.tip = html("p", { class: "tip" }, variant.tip);
    stage.moveList.element.prepend(controls.tip);
    stage.board.surface.append(this.#banner);
    const panel = html(
      "aside",
      { class: "panel" },
      actions,
      stage.moveList.element,
      html("div", { class: "card others" }, others),
    );
    this.element = html("div", { class: "view play" }, stage.element, panel);
  }

  get #game() {
    return this.#keeper.game;
  }

  async open() {
    connection.addEventListener("change", this.#onConnection);
    const { flipped } = await this.#keeper.open(this.#id, () => firstGame(this.variant, this.#levels));
    if (this.#game.kind !== "game" || this.#game.variant !== this.variant.name)
      return location.replace(`#analyse/${this.#game.variant}/${this.#keeper.id}`);
    this.#stage.flipped = flipped ?? this.#game.levels[0] > 0;
    await this.#begin();
  }

  close() {
    connection.removeEventListener("change", this.#onConnection);
    this.#keeper.close();
    this.#stage.close();
    this.#clock?.close();
    this.#halt();
  }

  redraw() {
    this.#stage.draw();
  }

  press(key) {
    if (key === "Escape") this.#banner.hidden = true;
    return this.#stage.press(key);
  }

  names() {
    return this.#stage.game.players;
  }

  clockOf(side) {
    return this.#clock?.elements[side];
  }

  headline() {
    const { isAtEnd, node } = this.#stage;
    if (isServerAway()) return "Waiting for the server…";
    if (!isAtEnd) return node.ply ? `Looking back at move ${node.ply}` : "Looking back at the start";
    if (this.#isHenkasTurn()) return `${this.#opponent()} ${this.#hasFailed ? "could not move" : "is thinking…"}`;
    if (this.#hint?.isPending) return "Looking for a hint…";
    return this.#hasHenka() ? "Your move" : null;
  }

  mayMove() {
    return this.#stage.isAtEnd && !this.#game.ending && !this.#isHenkasTurn();
  }

  onMove(move, wasDragged) {
    this.#play(move, this.#clock?.time.timing, { wasDragged });
  }

  onChange() {
    const { isAtEnd, position, flipped } = this.#stage;
    this.#keeper.markPlace({ flipped });
    if (this.#hint?.position !== position) this.#dropHint();
    if (!isAtEnd) this.#banner.hidden = true;
    this.#drawControls();
  }

  /** Takes up the keeper's game. */
  #begin() {
    this.#clock?.close();
    this.#clock =
      this.#game.clock &&
      new GameClock(this.#game, {
        id: () => this.#keeper.id,
        onFlag: (side) => this.#end(1 - side, "time", { yields: true }),
        catchUp: () => this.#keeper.catchUp(),
        onHeld: () => this.#stage.position && this.#drawControls(),
      });
    return this.#goOn();
  }

  /** Shows the game's last position, and does what that calls for, even if the person has looked elsewhere since. */
  async #goOn({ wasDragged = false } = {}) {
    const game = this.#game;
    const { end } = game;
    this.#halt();
    this.#banner.hidden = true;
    const position = await this.#stage.show(game, end, { wasDragged });
    if (!position || game !== this.#game || end !== game.end || game.ending) return;
    if (position.outcome) this.#end(position.outcome.winner, position.outcome.reason, { yields: true });
    else if (this.#isHenkasTurn() && !this.#reply) this.#askReply();
  }

  #opponent() {
    return this.#game.players[this.#game.levels.findIndex(Boolean)].replace(/^Henka \(.*/, "Henka");
  }

  #hasHenka() {
    return this.#game.levels.some(Boolean);
  }

  #isHenkasTurn() {
    return this.#game.levels[this.#game.turnAt(this.#game.end)] > 0;
  }

  #drawControls() {
    const { resume, retry, start, declare, rematch, review, undo, hint, resign, tip } = this.#controls;
    const [stage, { ending, end }] = [this.#stage, this.#game];
    const isLive = stage.isAtEnd && !ending;
    resume.hidden = stage.isAtEnd || Boolean(ending);
    retry.hidden = !isLive || !this.#hasFailed;
    start.hidden = !isLive || this.#isHenkasTurn() || this.#clock?.time.mode !== "held";
    hint.disabled = this.#isHenkasTurn() || isServerAway();
    declare.hidden = !isLive || hint.disabled || !stage.position.canDeclare;
    rematch.hidden = review.hidden = !ending;
    review.disabled = !end.ply;
    hint.hidden = resign.hidden = !isLive;
    // Looking back, one could not see what an undo takes away.
    undo.hidden = !stage.isAtEnd;
    undo.disabled = isServerAway() || (!ending && !this.#lastOwnMove());
    resume.disabled = start.disabled = isServerAway();
    tip.hidden = end.ply > MOVES_WITH_TIP || Boolean(ending);
    stage.drawStatus();
  }

  #play(move, timing, { wasDragged = false, yields = false } = {}) {
    const game = this.#game;
    game.end = game.add(game.end, move);
    game.promote(game.end);
    Object.assign(game.end.remarks, timing);
    this.#clock?.moved();
    this.#goOn({ wasDragged });
    // A game is not worth keeping before its person has moved or started the clock.
    if (this.#keeper.isKept() || this.#lastOwnMove()) return this.#keeper.save({ yields });
  }

  #startClock() {
    this.#clock.time.resume();
    // The time is stored under the game's id.
    if (!this.#keeper.isKept()) this.#keeper.save();
  }

  #retry() {
    if (this.#clock) this.#startClock();
    this.#askReply();
  }

  /** Of the tabs that show one game, one asks at a time, so that all get the same reply. */
  async #askReply() {
    const { signal } = (this.#reply = new AbortController());
    this.#hasFailed = false;
    this.#drawControls();
    try {
      await inTurn(`reply ${this.#keeper.id ?? uniqueName()}`, signal, () => this.#playReply(signal));
    } catch (error) {
      if (signal.aborted) return;
      notify(error.message, null, "reply");
      this.#clock?.time.rethink();
      this.#clock?.time.hold();
      this.#hasFailed = true;
      this.#drawControls();
    }
  }

  async #playReply(signal) {
    const game = this.#game;
    const [{ end }, side] = [game, game.turnAt(game.end)];
    const shortest = pause(end.note?.reset?.length ? RESET_MILLISECONDS : SHORTEST_THOUGHT);
    await this.#keeper.catchUp();
    if (signal.aborted) return;
    const seat = { level: game.levels[side], player: game.players[side], clock: this.#clock?.allowance() };
    const answer = await searchFor("move", { ...game.question(end), ...seat }, signal);
    if (!answer) return;
    const timing = this.#clock?.time.timing;
    retract("reply");
    await shortest;
    await this.#keeper.catchUp();
    if (signal.aborted) return;
    if (answer.declares) await this.#end(side, "declaration", { yields: true });
    else if (answer.resigns) await this.#end(1 - side, "resignation", { yields: true });
    else await this.#play(answer.move, timing, { yields: true });
  }

  #halt() {
    this.#reply?.abort();
    [this.#reply, this.#hasFailed] = [null, false];
    this.#dropHint();
  }

  #dropHint() {
    this.#hint?.control.abort();
    this.#hint = null;
  }

  async #askHint() {
    const stage = this.#stage;
    this.#dropHint();
    const hint = (this.#hint = { position: stage.position, control: new AbortController(), isPending: true });
    stage.drawStatus();
    try {
      const answer = await searchFor("hint", askingAnalyst(this.#game.question(stage.node)), hint.control.signal);
      if (answer) retract("hint");
      if (answer?.move) stage.drawArrows("hint", [{ move: answer.move, tone: "best" }]);
      else if (answer?.resigns) inform("the engine would resign here");
      else if (answer) this.#controls.declare.focus();
    } catch (error) {
      notify(error.message, ["Try again", () => this.#askHint()], "hint");
    }
    hint.isPending = false;
    stage.drawStatus();
  }

  #lastOwnMove() {
    return this.#game.end.path().findLast(({ note }) => !this.#game.levels[note.side]);
  }

  /** The moves taken back stay in the record, as a variation. */
  async #undo() {
    const game = this.#game;
    const before = game.ending;
    // It could not be shown, and pressing again would take back more.
    if (!(await reachServer()) || game !== this.#game || game.ending !== before) return;
    const { winner, reason } = game.ending ?? {};
    const actor = { resignation: 1 - winner, time: 1 - winner, declaration: winner }[reason];
    const mainTimes = reason === "time" ? null : this.#clock?.mainTimes();
    if (game.ending) {
      this.#keeper.begin(game);
      inform("the finished game stays in your games, and this one goes on as a copy");
    }
    game.ending = null;
    if (game.levels[actor] !== 0) game.end = this.#lastOwnMove()?.parent ?? game.end;
    this.#clock?.tookBack(mainTimes);
    this.#keeper.save();
    this.#goOn();
  }

  /** Needs no answer from the server, so that a resignation holds while it is away. */
  #end(winner, reason, { yields = false } = {}) {
    const [game, stage] = [this.#game, this.#stage];
    game.ending = { winner, reason };
    this.#halt();
    this.#clock?.time.end();
    const [headline, explanation] = endingText(this.variant, game.ending, game.players);
    const actions = buttonRow(
      button("Rematch", () => this.#rematch(), { class: "primary" }),
      game.end.ply > 0 && button("Review", () => this.#analyse({ reviews: true })),
    );
    const close = iconButton("close", "Show the board", () => (this.#banner.hidden = true));
    setChildren(this.#banner, close, html("strong", {}, headline), html("p", {}, explanation), actions);
    this.#banner.hidden = false;
    this.element.classList.add("ending");
    setTimeout(() => this.element.classList.remove("ending"), RESULT_MILLISECONDS);
    stage.draw();
    this.#drawControls();
    stage.jump(game.end);
    return this.#keeper.save({ yields });
  }

  async #resign() {
    const game = this.#game;
    const loser = this.#hasHenka() ? game.levels.indexOf(0) : game.turnAt(game.end);
    const isSure = await confirmed(`Resign as ${this.variant.sides[loser]}?`, "Resign");
    if (isSure && game === this.#game && !game.ending) this.#end(1 - loser, "resignation");
  }

  /** The players change sides, unless the first position favours one. */
  #rematch() {
    const { variant, kind, start, turn, clock, players, levels } = this.#game;
    const swaps = this.#hasHenka() && ["startpos", this.variant.start].includes(start);
    const seated = (pair) => (swaps ? [...pair].reverse() : pair);
    const game = new Game({ variant, kind, start, turn, clock, players: seated(players), levels: seated(levels) });
    openIn("play", variant, { draft: game.toJSON() });
  }

  /** A finished game is studied in its own file, and one in progress in a copy. */
  #analyse({ reviews = false } = {}) {
    const game = this.#game;
    const source = game.ending ? this.#keeper.bookmark() : { draft: { ...game.toJSON(), kind: "analysis" } };
    openIn("analyse", game.variant, { ...source, ...this.#stage.place, reviews });
  }
}
