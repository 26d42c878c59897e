// Slides a moved piece, and flies the tiles home after a reset. The board already shows the new position throughout.

import { html, icon } from "../common/dom.js";

const SLIDE = 160;
const [LINGER, STAGGER, FLIGHT] = [420, 25, 560];
export const RESET_MILLISECONDS = 1500;

const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

function offset(from, to) {
  const [one, other] = [from, to].map((element) => element.getBoundingClientRect());
  const across = other.x + other.width / 2 - one.x - one.width / 2;
  return `translate(${across}px, ${other.y + other.height / 2 - one.y - one.height / 2}px)`;
}

export function slide(origin, square) {
  const piece = square.querySelector(".piece");
  if (!origin || !piece || prefersStillness()) return;
  piece.animate(
    { transform: [offset(square, origin), "none"], zIndex: [4, 4] },
    { duration: SLIDE, easing: "ease-out" },
  );
}

function flourish(parent, element, frames, timing) {
  parent.append(element);
  const remove = () => element.remove();
  element.animate(typeof frames === "function" ? frames() : frames, timing).finished.then(remove, remove);
}

export function endFlourishes(board) {
  for (const element of board.element.querySelectorAll(".flourish")) element.remove();
}

/** `slotOf` finds where a double's tile lies in its owner's pile. */
export function animateReset(variant, board, doubles, slotOf) {
  const banner = html("div", { class: "flourish reset-banner" }, icon("reset"), "Reset");
  flourish(board.surface, banner, { opacity: [0, 1, 1, 0], offset: [0, 0.1, 0.75, 1] }, RESET_MILLISECONDS);
  doubles.forEach((double, index) => {
    const square = board.squares.get(double.square);
    const tile = html("div", { class: "flourish flying" }, variant.drawTile(double.kind));
    const frames = () =>
      prefersStillness()
        ? { opacity: [1, 0] }
        : { transform: ["none", "scale(1.35)", `${offset(square, slotOf(double))} scale(.8)`], offset: [0, 0.25, 1] };
    flourish(square, tile, frames, {
      delay: LINGER + STAGGER * index,
      duration: FLIGHT,
      easing: "ease-in-out",
      fill: "both",
    });
  });
}
