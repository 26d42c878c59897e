// Small pictures of a corner of the board. Each is a real position, so the server's rules decide what it shows.

import { Board, byTarget } from "../board/board.js";
import { ask } from "../common/api.js";
import { html, setChildren } from "../common/dom.js";

async function frame(variant, { start, files, ranks }, { moves = [], arrow, targetsOf, caption }) {
  const position = await ask("position", { variant: variant.name, start, moves });
  const board = new Board({ ...variant, files: [...files], ranks: [...ranks], dots: [], arrowScale: 1 });
  board.draw(position, false);
  board.markTargets(byTarget(position.moves.filter(({ from, to }) => from === targetsOf && board.squares.has(to))));
  board.drawArrows(
    position.moves.filter(({ usi }) => usi === arrow).map((move) => ({ move, tone: "best" })),
    position.turn,
  );
  board.element.inert = true;
  const pile = (side) => {
    const tiles = Object.entries(position.piles[side]).flatMap(([kind, count]) =>
      Array.from({ length: count }, () => variant.drawTile(kind)),
    );
    return html(
      "div",
      { class: "scene-pile" },
      html("span", { class: "caption" }, `${variant.sides[side]}'s pile`),
      tiles,
    );
  };
  const sides = Object.keys(position.pieces)
    .filter((name) => board.squares.has(name))
    .map((name) => position.pieces[name].side);
  return html(
    "figure",
    { class: "scene" },
    sides.includes(1) && pile(1),
    board.element,
    pile(0),
    html("figcaption", {}, caption),
  );
}

/** A scene has a `start`, the `files` and `ranks` to show, and `frames`. It is drawn as soon as the server has answered. */
export function drawScene(variant, scene) {
  const element = html("div", { class: "scenes" });
  Promise.all(scene.frames.map((each) => frame(variant, scene, each))).then((frames) => setChildren(element, frames));
  return element;
}
