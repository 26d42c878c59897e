// What lies beside the board for one player: name, hand and pile.

import { classes, html, setChildren } from "../common/dom.js";
import { counted } from "../common/words.js";

const tally = (count) => count > 1 && html("span", { class: "count" }, count);

function shelf(className, caption, items) {
  return html(
    "div",
    { class: `shelf ${className}` },
    html("span", { class: "caption" }, caption),
    html("div", { class: "items" }, items),
  );
}

function hand(variant, { hands, turn }, side, isAtTop) {
  const items = Object.entries(hands[side]).map(([kind, count]) => {
    const name = `${counted(count, variant.pieces[kind])} in hand`;
    const attributes = {
      class: "item",
      role: "button",
      "data-place": side === turn && `*${kind}`,
      "data-kind": kind,
      title: name,
      "aria-label": name,
    };
    return html("div", attributes, variant.drawPiece({ side, kind }, isAtTop), tally(count));
  });
  return shelf("hand", "Hand", items);
}

function pile(variant, { piles, checkers, turn }, side) {
  const checking = side === turn ? [] : checkers.flatMap((checker) => checker.tiles);
  const items = variant.pile.map((kind) => {
    const count = piles[side][kind] ?? 0;
    const name = counted(count, `${variant.pieces[kind]} tile`);
    const className = classes("item", !count && "spent", checking.includes(kind) && "checking");
    return html(
      "div",
      { class: className, role: "img", "data-kind": kind, title: name, "aria-label": name },
      variant.drawTile(kind),
      html("span", { class: "stock" }, count),
    );
  });
  return shelf("pile", "Pile", items);
}

export function drawTray(element, variant, position, side, { name, isAtTop, isOver }) {
  const { turn } = position;
  const colour = variant.sides[side];
  const token = variant.drawPiece(
    { side, kind: "K" in variant.pieces ? "K" : Object.keys(variant.pieces)[0] },
    isAtTop,
  );
  const player = html(
    "div",
    { class: "player" },
    token,
    html("strong", { title: name }, name),
    name !== colour && html("span", { class: "muted" }, colour),
  );
  element.dataset.side = side;
  element.classList.toggle("to-move", side === turn && !isOver);
  setChildren(
    element,
    player,
    variant.trayNote(position, side),
    variant.pile.length > 0 && pile(variant, position, side),
    variant.hand.length > 0 && hand(variant, position, side, isAtTop),
  );
}
