// A board on which either side may move, with a tree of variations, the engine's best lines and a review of the game.

import { Stage } from "../board/stage.js";
import { connection, isServerAway } from "../common/api.js";
import { button, buttonRow, html } from "../common/dom.js";
import { host } from "../common/host.js";
import { confirmed, inform, openDialog } from "../common/notices.js";
import { commentOf, counted, labelOf, resultText, titleOf } from "../common/words.js";
import { editPosition } from "../editor/editor.js";
import { exportDialog } from "../library/exporting.js";
import { Game } from "../library/game.js";
import { importDialog } from "../library/importing.js";
import { Keeper, openIn } from "../library/keeper.js";
import { share } from "../library/sharing.js";
import { newGameDialog } from "../play/new-game.js";
import { BookMoves } from "./book.js";
import { Edits } from "./edits.js";
import { EngineLines } from "./engine-lines.js";
import { EvaluationBar } from "./evaluation-bar.js";
import { Review } from "./review.js";
import { TablebaseValues } from "./tablebase.js";

const SIBLING_KEYS = { ArrowUp: -1, ArrowDown: 1 };

export class AnalyseView {
  #id;
  #stage;
  #keeper;
  #engine;
  #review;
  #tablebase;
  #bar;
  #book;
  #edits = new Edits();
  #title = html("p", { class: "game-title" });
  #comment = html("p", { class: "comment" });
  #playOn;
  #treeTools = {
    back: button("Main line", () => this.#returnToMainLine(), { title: "Back to the main line" }),
    promote: button("Promote", () => this.#promote(), {
      title: "Put this variation in the place of the line that it left",
    }),
    remove: button("Delete", () => this.#remove(), { title: "Delete this move and all that follows it" }),
    comment: button("Comment", () => this.#editComment()),
    undo: button("Undo", () => this.undo(), { title: "Undo the last deletion, promotion or comment (Ctrl-Z)" }),
  };
  // Nothing that the panels do could be shown without the server.
  #onConnection = () => this.element.querySelectorAll(".panel").forEach((panel) => (panel.inert = isServerAway()));
  #storeEdits = () => this.#edits.store(this.#keeper.id);

  constructor(variant, id, levels) {
    [this.variant, this.#id] = [variant, id];
    const stage = (this.#stage = new Stage(variant, this, { showsVariations: true }));
    this.#keeper = new Keeper("analyse", variant.name, () => this.#show(stage.node?.moves()));
    this.#bar = new EvaluationBar(stage);
    this.#engine = new EngineLines(
      stage,
      (moves) => this.#follow(moves),
      (score) => this.#bar.draw(score),
    );
    this.#book = new BookMoves(stage, (move) => this.#follow([move]));
    this.#review = new Review(stage, () => this.#keeper.save());
    this.#tablebase = variant.hasTablebase
      ? new TablebaseValues(
          stage,
          (move) => this.#follow([move]),
          () => this.#engine.restart(),
        )
      : null;
    this.#playOn = button("Play on", () => newGameDialog(variant, levels, [stage.game, stage.node]), {
      title: "Play on from this position",
    });
    const tools = buttonRow(
      button("New", () => openIn("analyse", variant.name, { draft: this.#emptyAnalysis().toJSON() }), {
        title: "Begin a new analysis. This one stays in your games",
      }),
      button("Open", () => importDialog(variant.name), { title: "Open or paste a record" }),
      button("Export", () => exportDialog(stage.game.toJSON(), stage.position)),
      button("Share", () => share(stage), { title: "Copy an address that holds the game, or save an image" }),
      button("Edit", () => editPosition(variant, stage.position, stage.flipped), { title: "Set up a position" }),
      this.#playOn,
    );
    stage.moveList.tools.append(...Object.values(this.#treeTools));
    const heading = html("div", { class: "card" }, this.#title, stage.status, this.#comment, tools);
    const cards = [this.#engine, this.#book, stage.moveList, this.#review].map(({ element }) => element);
    this.element = html(
      "div",
      { class: "view analyse" },
      stage.element,
      html("aside", { class: "panel" }, heading, cards, variant.lacksTablebase && host.omissions()),
      this.#tablebase && html("aside", { class: "panel second" }, this.#tablebase.element),
    );
  }

  #emptyAnalysis() {
    return new Game({ variant: this.variant.name, kind: "analysis" });
  }

  async open() {
    connection.addEventListener("change", this.#onConnection);
    window.addEventListener("pagehide", this.#storeEdits);
    const { moves, flipped, reviews } = await this.#keeper.open(this.#id, () => this.#emptyAnalysis());
    const { game, id } = this.#keeper;
    if (game.variant !== this.variant.name) return location.replace(`#analyse/${game.variant}/${id}`);
    this.#stage.flipped = flipped ?? game.levels[0] > 0;
    this.#edits.load(id);
    await this.#show(moves);
    if (reviews) this.#review.ensure();
  }

  #show(moves) {
    const { game } = this.#keeper;
    return this.#stage.show(game, moves ? game.find(moves) : (game.mainLine().at(-1) ?? game.root));
  }

  close() {
    connection.removeEventListener("change", this.#onConnection);
    window.removeEventListener("pagehide", this.#storeEdits);
    this.#storeEdits();
    for (const part of [this.#keeper, this.#stage, this.#engine, this.#review, this.#tablebase]) part?.close();
  }

  redraw() {
    this.#stage.draw();
    this.#engine.restart();
    this.#book.refresh();
    this.#tablebase?.refresh();
  }

  press(key) {
    const { node } = this.#stage;
    if (!(key in SIBLING_KEYS) || !(node?.parent?.children.length > 1)) return this.#stage.press(key);
    const { children } = node.parent;
    this.#stage.jump(children.at((children.indexOf(node) + SIBLING_KEYS[key]) % children.length));
    return true;
  }

  names() {
    return this.#stage.game.players.map((name, side) => name || this.variant.sides[side]);
  }

  remark() {
    return this.#review.verdict();
  }

  mayMove() {
    return true;
  }

  onMove(move, wasDragged) {
    this.#follow([move], wasDragged);
  }

  onChange() {
    const { game, node, position, place } = this.#stage;
    const { back, promote, remove, undo } = this.#treeTools;
    this.#keeper.markPlace(place);
    back.hidden = promote.hidden = !game.branchOf(node);
    remove.disabled = !node.parent;
    undo.hidden = this.#edits.isEmpty;
    this.#playOn.disabled = Boolean(position.outcome);
    this.#title.textContent = [
      (game.players.some(Boolean) || game.tags.Title) && titleOf(game),
      game.players.some(Boolean) && game.ending && resultText(game.ending),
      game.tags.Event,
    ]
      .filter(Boolean)
      .join(" · ");
    const { result, reason } = node.remarks.close ?? {};
    const isTold = position.outcome || !(result || reason);
    const close = !isTold && `This line ends: ${[result, reason].filter(Boolean).join(", ")}.`;
    this.#comment.textContent = [commentOf(node), close].filter(Boolean).join("\n");
    for (const part of [this.#bar, this.#engine, this.#book, this.#review, this.#tablebase]) part?.update();
  }

  #follow(moves, wasDragged = false) {
    const { game, node } = this.#stage;
    const isKnown = game.find([...node.moves(), ...moves.map(({ usi }) => usi)]).ply === node.ply + moves.length;
    this.#stage.show(game, game.addLine(node, moves), { wasDragged });
    if (!isKnown) this.#keeper.save();
  }

  #returnToMainLine() {
    const { game, node } = this.#stage;
    this.#stage.jump(node.path().find((each) => game.next(each.parent) !== each).parent);
  }

  /** The record of a game stays as it was played, so a change to its main line is made in a copy. */
  #freeMainLine() {
    const { game } = this.#stage;
    if (!game.end) return;
    if (this.#keeper.isKept())
      inform("the game stays in your games as it was played, and this goes on as an analysis of its own");
    game.becomeAnalysis();
    this.#keeper.begin(game);
  }

  #promote() {
    const { game, node } = this.#stage;
    const branch = game.branchOf(node);
    if (!game.branchOf(branch.parent)) this.#freeMainLine();
    this.#edits.beforePromoting(branch);
    game.promote(branch);
    this.#changed(node);
  }

  async #remove() {
    const { game, node } = this.#stage;
    const count = game.sizeFrom(node);
    const question = `Delete ${counted(count, "move")}, from ${labelOf(node.note)} on?`;
    if ((count > 1 && !(await confirmed(question, "Delete"))) || game !== this.#stage.game) return;
    if (!game.branchOf(node)) this.#freeMainLine();
    this.#edits.beforeRemoving(node);
    game.remove(node);
    this.#changed(node.parent);
  }

  #editComment() {
    const { game, node } = this.#stage;
    const input = html("textarea", { rows: 5, autofocus: true, "aria-label": "Comment" }, node.remarks.comment ?? "");
    // However the dialog closes, what was typed is kept. Undo takes it back.
    const keep = () => {
      if (input.value === input.defaultValue) return;
      // Another tab may have changed the game while the dialog stood open.
      const same =
        game === this.#stage.game
          ? node
          : this.#stage.game.addLine(
              this.#stage.game.root,
              node.path().map(({ note }) => note),
            );
      this.#edits.beforeCommenting(same);
      same.remarks.comment = input.value.trim() || undefined;
      this.#changed(same);
    };
    const title = node.parent ? `Comment on ${node.ply} ${labelOf(node.note)}` : "Comment on the first position";
    const save = button("Save", () => dialog.close(), { class: "primary" });
    const dialog = openDialog(title, [input, buttonRow(save)], "roomy");
    dialog.addEventListener("close", keep);
  }

  undo() {
    if (this.#stage.game && !this.#edits.isEmpty && !isServerAway()) this.#changed(this.#edits.undo(this.#stage.game));
  }

  #changed(node) {
    this.#stage.show(this.#stage.game, node);
    this.#keeper.save();
  }
}
