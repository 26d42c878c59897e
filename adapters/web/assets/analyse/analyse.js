// A board on which either side may move, with the engine's best lines.

import { analyseLine, playLine, showSaved } from "../board/handover.js";
import { Line } from "../board/line.js";
import { Stage } from "../board/stage.js";
import { button, html } from "../common/dom.js";
import { confirmed, notify } from "../common/notices.js";
import { recall, remember } from "../common/storage.js";
import { copyDialog, pasteDialog, readPasted } from "./clipboard.js";
import { EngineLines } from "./engine-lines.js";
import { TableValues } from "./tablebase.js";

export class AnalyseView {
  #variant;
  #stage;
  #engine;
  #table;
  /** The line that was left for a variation, as saved, with the ply at which it was left. */
  #mainLine = null;
  #back = button("Back to the main line", () => this.#returnToMainLine(), { class: "wide", hidden: true });
  #playOn = button("Play on", () => playLine(this.#stage.line.upTo(this.#stage.ply), this.#stage.position.turn), {
    title: "Play on from this position",
  });

  constructor(variant) {
    this.#variant = variant;
    const stage = (this.#stage = new Stage(variant, this));
    this.#engine = new EngineLines(stage, (moves) => this.#follow(moves));
    this.#table = variant.hasTablebase
      ? new TableValues(
          stage,
          (move) => this.#follow([move]),
          () => this.#engine.restart(),
        )
      : null;
    const tools = html(
      "div",
      { class: "buttons" },
      button("Paste", () => pasteDialog(variant.name, (line) => this.#load(line))),
      button("Copy", () => copyDialog(stage.line, stage.position)),
      button("Clear", () => this.#clear()),
      this.#playOn,
    );
    stage.moveList.element.prepend(this.#back);
    const cards = [
      html("div", { class: "card" }, stage.status, tools),
      this.#engine.element,
      this.#table?.element,
      stage.moveList.element,
    ];
    this.element = html("div", { class: "view" }, stage.element, html("aside", { class: "panel" }, cards));
  }

  open() {
    const saved = recall(`analyse.${this.#variant.name}`);
    this.#stage.flipped = Boolean(saved.flipped);
    this.#mainLine = saved.mainLine ?? null;
    return showSaved(this.#stage, saved);
  }

  close() {
    for (const part of [this.#stage, this.#engine, this.#table]) part?.close();
  }

  press(key) {
    return this.#stage.press(key);
  }

  async paste(text) {
    try {
      this.#load(await readPasted(this.#variant.name, text));
    } catch (error) {
      notify(error.message);
    }
  }

  names() {
    return this.#variant.sides;
  }

  mayMove() {
    return true;
  }

  onMove(move, wasDragged) {
    this.#follow([move], wasDragged);
  }

  onChange() {
    const { line, ply, flipped, outcome } = this.#stage;
    remember(`analyse.${this.#variant.name}`, { ...line.saved(), ply, flipped, mainLine: this.#mainLine });
    this.#back.hidden = !this.#mainLine;
    this.#playOn.disabled = Boolean(outcome);
    this.#engine.update();
    this.#table?.update();
  }

  #follow(moves, wasDragged = false) {
    const { line, ply } = this.#stage;
    const isKnown = moves.every((move, index) => move.usi === line.notes[ply + index]?.usi);
    if (!isKnown && ply < line.length) this.#mainLine ??= { ...line.saved(), ply };
    this.#stage.show(isKnown ? line : line.upTo(ply).plus(moves), ply + moves.length, { wasDragged });
  }

  async #returnToMainLine() {
    const mainLine = this.#mainLine;
    this.#mainLine = null;
    await showSaved(this.#stage, mainLine).catch((error) => {
      this.#mainLine = mainLine;
      notify(error.message);
    });
  }

  #load(line) {
    if (line.variant !== this.#variant.name) return analyseLine(line, line.length, false);
    this.#mainLine = null;
    this.#stage.show(line);
  }

  async #clear() {
    if (!this.#stage.line.length || (await confirmed("Discard these moves?", "Clear")))
      this.#load(new Line(this.#variant.name));
  }
}
