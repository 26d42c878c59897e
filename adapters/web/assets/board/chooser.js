// Asks which of several moves between the same two squares is meant.

import { button, classes, html, icon } from "../common/dom.js";
import { capitalized } from "../common/words.js";

const ARROW_KEYS = { ArrowLeft: -1, ArrowRight: 1 };

/** Returns a question and its options, each with a `piece`, a `label` and a `move`. */
export function askAbout(variant, moves, { pieces, turn }) {
  const mover = pieces[moves[0].from].kind;
  const order = [...variant.pile, ...Object.keys(variant.pieces)];
  const rank = (move) => (move.becomes ? order.indexOf(move.becomes) : -move.promotion);
  const options = [...moves]
    .sort((one, other) => rank(one) - rank(other))
    .map((move) => {
      const kind = move.becomes ?? (move.promotion ? `+${mover}` : mover);
      const label = move.becomes ? capitalized(variant.pieces[kind]) : move.promotion ? "Promote" : "Stay";
      return { piece: { side: turn, kind }, label, move };
    });
  return [!moves[0].becomes ? "Promote?" : variant.pile.length ? "Which tile?" : "It becomes", options];
}

export function openChooser({ surface, square, variant, pointsDown, question, options, onChoice }) {
  // On a touch screen, the tap that opened the chooser ends in a click on whatever now lies under the finger.
  let wasPressed = false;
  const buttons = options.map((option) => {
    const { resets, repeats } = option.move ?? {};
    const warning = (resets || repeats) && html("small", {}, resets ? [icon("reset"), "reset"] : repeats.replace("risks", "may lose"));
    const choose = (event) => (wasPressed || event.detail === 0) && onChoice(option);
    const content = [variant.drawPiece(option.piece, pointsDown), html("span", {}, option.label), warning];
    return button(content, choose, { class: classes(repeats && "repeats"), "data-move": option.move?.usi });
  });
  const attributes = {
    class: "chooser",
    role: "group",
    "aria-label": question,
    onpointerdown: () => (wasPressed = true),
    onkeydown: (event) => {
      if (!(event.key in ARROW_KEYS)) return;
      event.preventDefault();
      buttons.at((buttons.indexOf(event.target) + ARROW_KEYS[event.key]) % buttons.length).focus();
    },
  };
  const chooser = html("div", attributes, html("p", {}, question), html("div", {}, buttons));
  surface.append(chooser);

  const [frame, cell, box] = [surface, square, chooser].map((element) => element.getBoundingClientRect());
  const left = Math.max(
    4,
    Math.min(cell.x + (cell.width - box.width) / 2, document.documentElement.clientWidth - box.width - 4),
  );
  const above = cell.top - box.height - 4;
  chooser.style.left = `${left - frame.x}px`;
  chooser.style.top = `${(above >= frame.top - 8 ? above : cell.bottom + 4) - frame.y}px`;
  buttons[0].focus({ preventScroll: true });
  return chooser;
}
