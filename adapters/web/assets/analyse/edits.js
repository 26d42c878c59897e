// @ts-check
// What deleting, promoting and commenting took from a game, so that each can be undone without undoing anything else.

import { thisTab } from "../common/storage.js";

/** @import { GameData, MoveNode, Note, Remarks } from "../common/types.js" */

/**
 * The way to a node, which outlasts a reload: each move, and its place among its siblings.
 * @typedef {{ note: Note, index: number }[]} Way
 */

/**
 * A removed node and all after it are `nodes`, each of which names its parent by its place in that list.
 * @typedef {{ kind: "remove", way: Way, nodes: { parent: number, note: Note, remarks: Remarks }[] }
 *   | { kind: "promote", way: Way }
 *   | { kind: "comment", way: Way, comment?: string }} Edit
 */

/** @param {MoveNode} node */
const wayTo = (node) => node.path().map((each) => ({ note: each.note, index: each.parent.children.indexOf(each) }));

/**
 * Makes any move again that has gone since.
 * @param {GameData} game
 * @param {Way} way
 */
function follow(game, way) {
  let node = game.root;
  for (const { note, index } of way)
    node = node.children[index]?.note.usi === note.usi ? node.children[index] : game.add(node, note);
  return node;
}

export class Edits {
  /** @type {Edit[]} */
  #done = [];

  get isEmpty() {
    return !this.#done.length;
  }

  /** @param {string | null} id The game's among those kept. */
  load(id) {
    this.#done = (id && thisTab.read(`edits.${id}`)?.done) || [];
  }

  /** @param {string | null} id */
  store(id) {
    if (!id) return;
    if (this.isEmpty) thisTab.remove(`edits.${id}`);
    else thisTab.write(`edits.${id}`, { done: this.#done });
  }

  /** @param {MoveNode} node */
  beforeRemoving(node) {
    const places = new Map([[node, 0]]);
    for (const [each] of places) for (const child of each.children) places.set(child, places.size);
    const nodes = [...places.keys()].map(({ parent, note, remarks }) => ({
      parent: places.get(parent) ?? -1,
      note,
      remarks,
    }));
    this.#done.push({ kind: "remove", way: wayTo(node), nodes });
  }

  /** @param {MoveNode} node */
  beforePromoting(node) {
    this.#done.push({ kind: "promote", way: wayTo(node) });
  }

  /** @param {MoveNode} node */
  beforeCommenting(node) {
    this.#done.push({ kind: "comment", way: wayTo(node), comment: node.remarks.comment });
  }

  /**
   * Returns the node that has changed.
   * @param {GameData} game
   */
  undo(game) {
    const edit = /** @type {Edit} */ (this.#done.pop());
    if (edit.kind === "comment") {
      const node = follow(game, edit.way);
      node.remarks.comment = edit.comment;
      return node;
    }
    const [parent, { note, index }] = [follow(game, edit.way.slice(0, -1)), edit.way[edit.way.length - 1]];
    if (edit.kind === "promote") {
      const node = game.add(parent, note);
      parent.children = parent.children.filter((each) => each !== node);
      parent.children.splice(index, 0, node);
      return node;
    }
    const [first, ...rest] = edit.nodes;
    const made = [game.attach(parent, first.note, first.remarks, index)];
    for (const each of rest) made.push(game.attach(made[each.parent], each.note, each.remarks));
    return made[0];
  }
}
