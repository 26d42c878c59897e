// What lies beside the board for one player: name, hand, pile and the count of blanks.

import { classes, html, setChildren } from "./dom.js";
import { TILES, drawPiece, drawTile } from "./pieces.js";
import { counted, pieceName, sideName } from "./words.js";

const tally = (count) => count > 1 && html("span", { class: "count" }, count);

function shelf(className, caption, items) {
  return html(
    "div",
    { class: `shelf ${className}` },
    html("span", { class: "caption" }, caption),
    html("div", { class: "items" }, items),
  );
}

function hand({ variant, hands, turn }, side, isAtTop) {
  const items = Object.entries(hands[side]).map(([kind, count]) => {
    const name = `${counted(count, pieceName(variant, kind))} in hand`;
    const attributes = {
      class: "item",
      role: "button",
      "data-place": side === turn && `*${kind}`,
      "data-kind": kind,
      title: name,
      "aria-label": name,
    };
    return html("div", attributes, drawPiece(variant, { side, kind }, isAtTop), tally(count));
  });
  return shelf("hand", "Hand", items);
}

function pile({ variant, piles, checkers, turn }, side) {
  const checking = side === turn ? [] : checkers.flatMap((checker) => checker.tiles);
  const items = [...TILES].map((kind) => {
    const count = piles[side][kind] ?? 0;
    const name = counted(count, `${pieceName(variant, kind)} tile`);
    const className = classes("item", !count && "spent", checking.includes(kind) && "checking");
    return html(
      "div",
      { class: className, role: "img", "data-kind": kind, title: name, "aria-label": name },
      drawTile(kind),
      html("span", { class: "stock" }, count),
    );
  });
  return shelf("pile", "Pile", items);
}

export function drawTray(element, position, side, { name, isAtTop, isOver }) {
  const { variant, blanks, turn } = position;
  const colour = sideName(variant, side);
  const token = drawPiece(variant, { side, kind: "K" }, isAtTop);
  const player = html(
    "div",
    { class: "player" },
    token,
    html("strong", { title: name }, name),
    name !== colour && html("span", { class: "muted" }, colour),
  );
  const count = html(
    "div",
    { class: classes("blanks", blanks[side] <= 1 && "few") },
    `${counted(blanks[side], "blank")} left`,
  );
  element.dataset.side = side;
  element.classList.toggle("to-move", side === turn && !isOver);
  setChildren(
    element,
    player,
    variant === "bario" && [count, pile(position, side)],
    variant !== "more10" && hand(position, side, isAtTop),
  );
}
