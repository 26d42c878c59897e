// A game or an analysis: its heading, and its moves as a tree. A node's first child carries its line on.

/** `note` is the server's description of the move. Until a board has shown it, it may have only `usi` and `side`. */
class Node {
  children = [];
  /** What the record says of the move: `comment`, `time` and `clock`, and its `mark`, and a review's `score` and `verdict`. */
  remarks = {};

  constructor(parent = null, note = null) {
    Object.assign(this, { parent, note, ply: parent ? parent.ply + 1 : 0 });
  }

  /** The nodes from the first move to this one. */
  path() {
    const nodes = [];
    for (let node = this; node.parent; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  moves() {
    return this.path().map((node) => node.note.usi);
  }

  child(usi) {
    return this.children.find((child) => child.note.usi === usi);
  }
}

function localTime() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

export class Game {
  root = new Node();
  /** The node at which a game that was played stands or ended. Moves after it are variations. Null in an analysis. */
  end = null;

  /**
   * `kind` is "game" if it is played here, "record" if it was played elsewhere, or "analysis". `turn` is the side that
   * moves first. Each of `levels` is Henka's level, or 0 for a person. `clock` has `main`, `increment` and `byoyomi`
   * in seconds. `tags` are a record's other headers. Each of `nodes` has the index of its `parent`, the root being 0.
   */
  constructor({ variant, kind, start = "startpos", turn = 0, nodes = [], end = 0, remarks = {}, ...heading }) {
    const { players = ["", ""], levels = [0, 0], clock = null, ending = null, tags = {}, date = localTime() } = heading;
    Object.assign(this, { variant, kind, start, turn, players, levels, clock, ending, tags, date });
    const built = [this.root];
    for (const { parent, remarks: said = {}, ...note } of nodes) {
      built.push(this.attach(built[parent], note, said));
    }
    this.root.remarks = { ...remarks };
    if (kind !== "analysis") this.end = built[end];
  }

  /** The form that the constructor and the server take. */
  toJSON() {
    const { root, end, ...heading } = this;
    const [nodes, indexes] = [[], new Map([[root, 0]])];
    for (const [node, index] of indexes) {
      for (const child of node.children) {
        indexes.set(child, nodes.push({ parent: index, usi: child.note.usi, remarks: child.remarks }));
      }
    }
    return { ...heading, nodes, end: indexes.get(end) ?? 0, remarks: root.remarks };
  }

  /** The way in which the server is told of a position. */
  question(node) {
    return { variant: this.variant, start: this.start, moves: node.moves() };
  }

  turnAt(node) {
    return (this.turn + node.ply) % 2;
  }

  next(node) {
    return node === this.end ? undefined : node.children[0];
  }

  /** The nodes that follow this one in its own line. */
  lineAfter(node) {
    const line = [];
    while ((node = this.next(node))) line.push(node);
    return line;
  }

  mainLine() {
    return this.lineAfter(this.root);
  }

  /** The first node of the innermost variation that holds this one, or undefined on the main line. */
  branchOf(node) {
    return node.path().findLast((each) => this.next(each.parent) !== each);
  }

  /** Follows these moves as far as the tree has them. */
  find(moves) {
    let node = this.root;
    for (const usi of moves) {
      if (!node.child(usi)) break;
      node = node.child(usi);
    }
    return node;
  }

  /** Returns the node of a move, which is new only if the tree lacks it. */
  add(parent, note) {
    return parent.child(note.usi) ?? this.attach(parent, note);
  }

  /** Makes a new node, even beside one of the same move, as a record may have. */
  attach(parent, note, remarks = {}, index = parent.children.length) {
    const node = new Node(parent, { side: this.turnAt(parent), ...note });
    Object.assign(node.remarks, remarks);
    parent.children.splice(index, 0, node);
    return node;
  }

  addLine(parent, notes) {
    return notes.reduce((node, note) => this.add(node, note), parent);
  }

  /** How many moves would go with this one. */
  sizeFrom(node) {
    const nodes = [node];
    for (const each of nodes) nodes.push(...each.children);
    return nodes.length;
  }

  /** Makes a node the first among its siblings. */
  promote(node) {
    node.parent.children = [node, ...node.parent.children.filter((each) => each !== node)];
  }

  remove(node) {
    if (this.end?.path().includes(node)) this.end = node.parent;
    node.parent.children = node.parent.children.filter((each) => each !== node);
  }

  /** Gives up being the record of a game, so that the main line may change. */
  becomeAnalysis() {
    Object.assign(this, { kind: "analysis", end: null, ending: null, levels: [0, 0], date: localTime() });
  }

  /** A new game that begins with the moves up to `node`. */
  static startingFrom(game, node, heading) {
    const { variant, start, turn } = game;
    const nodes = node.path().map(({ note }, parent) => ({ ...note, parent }));
    return new Game({ variant, start, turn, nodes, end: nodes.length, ...heading });
  }
}
