// @ts-check
// What shows until Python has started: the game's first position, and how far the download has come.

import { Board } from "../board/board.js";
import { drawTray, stageElement } from "../board/tray.js";
import { html } from "../common/dom.js";
import { built, progress } from "./downloads.js";

/** @import { Variant } from "../common/types.js" */

/** @param {number} bytes */
const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

/**
 * Returns what takes it away.
 * @param {Variant} variant
 */
export function showLoading(variant) {
  const [board, position] = [new Board(variant), built.starts[variant.name]];
  const [top, bottom] = [1, 0].map((side) => {
    const tray = html("div", { class: `tray ${side ? "top" : "bottom"}` });
    const look = { name: variant.sides[side], clock: null, isAtTop: side === 1, isOver: true };
    drawTray(tray, variant, position, side, look);
    return tray;
  });
  board.draw(position, false);
  const [headline, bar] = [html("strong"), html("progress", { "aria-label": "Loading" })];
  board.surface.append(html("div", { class: "card", role: "status" }, headline, bar));
  const draw = () => {
    const { received, expected } = progress;
    const isArriving = received < expected;
    headline.textContent = isArriving ? `Loading: ${megabytes(received)} of ${megabytes(expected)} MB` : "Starting…";
    if (isArriving) bar.value = received / expected;
    else bar.removeAttribute("value");
  };
  const stage = stageElement(variant, top, board.element, bottom);
  const cover = html("div", { class: "view loading" }, stage, html("aside", { class: "panel" }));
  draw();
  progress.addEventListener("change", draw);
  document.body.append(cover);
  return () => {
    progress.removeEventListener("change", draw);
    cover.remove();
  };
}
