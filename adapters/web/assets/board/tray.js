// What lies beside the board for one player: name, clock, hand and pile.

import { classes, html, setChildren } from "../common/dom.js";
import { counted } from "../common/words.js";

// A board of fewer files leaves room for more beside it.
const NARROW = 5;
const LONGEST_SHORT_NAME = 16;

const tally = (count) => count > 1 && html("span", { class: "count" }, count);

/** Holds a board and its two trays, and tells the style sheet their shape. */
export function stageElement({ files, ranks, hand, pile }, ...parts) {
  const shape = [files.length < NARROW && "narrow", hand.length && "with-hands", pile.length && "with-piles"];
  const element = html("section", { class: classes("stage", ...shape) }, parts);
  element.style.setProperty("--files", files.length);
  element.style.setProperty("--ranks", ranks.length);
  return element;
}

export function shelf(className, caption, items) {
  return html(
    "div",
    { class: `shelf ${className}` },
    html("span", { class: "caption" }, caption),
    html("div", { class: "items" }, items),
  );
}

export function playerPlate(variant, side, name, isAtTop) {
  const colour = variant.sides[side];
  const isLong = name.length > LONGEST_SHORT_NAME;
  const token = variant.drawPiece({ side, kind: variant.emblem }, isAtTop);
  return html(
    "div",
    { class: classes("player", isLong && "long"), title: colour },
    token,
    html("strong", { title: name }, name),
    name !== colour && !isLong && html("span", { class: "muted" }, colour),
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

export function drawTray(element, variant, position, side, { name, clock, isAtTop, isOver }) {
  element.dataset.side = side;
  element.classList.toggle("to-move", side === position.turn && !isOver);
  setChildren(
    element,
    playerPlate(variant, side, name, isAtTop),
    clock,
    variant.trayNote(position, side),
    variant.pile.length > 0 && pile(variant, position, side),
    variant.hand.length > 0 && hand(variant, position, side, isAtTop),
  );
}
