// The dialog that begins a game, and the game that its choices make.

import { buttonRow, field, html, radioGroup, select } from "../common/dom.js";
import { chooseGuest, guestFor, usesGuest } from "../common/guest.js";
import { openDialog } from "../common/notices.js";
import { prefer, preference } from "../common/storage.js";
import { clockText } from "../common/words.js";
import { Game } from "../library/game.js";
import { openIn } from "../library/keeper.js";

const TWO_PEOPLE = 0;
const CLOCKS = [
  { main: 180, increment: 2, byoyomi: 0 },
  { main: 600, increment: 5, byoyomi: 0 },
  { main: 0, increment: 0, byoyomi: 10 },
  { main: 300, increment: 0, byoyomi: 10 },
  { main: 600, increment: 0, byoyomi: 30 },
];

// The level after Henka's last is the engine of --engine.
const guestLevel = (levels) => levels.length + 1;

function lastChoices(variant, levels) {
  const last = preference("level");
  const isLevel = Number.isInteger(last) && last >= 0 && last <= levels.length;
  const level = usesGuest("opponent", variant.name) ? guestLevel(levels) : isLevel ? last : 1;
  return { level, side: preference("side") ?? "0", clock: preference("clock") ?? null };
}

function headingOf(variant, levelNames, { level, side, clock }) {
  const own = side === "random" ? Math.floor(2 * Math.random()) : Number(side);
  const levels = [0, 1].map((each) => (each === own ? 0 : level));
  const engine = level === guestLevel(levelNames) ? guestFor(variant.name) : `Henka (${levelNames[level - 1]})`;
  const players = level === TWO_PEOPLE ? variant.sides : levels.map((each) => (each ? engine : "You"));
  return { variant: variant.name, kind: "game", levels, players, clock };
}

/** The game that stands ready before any has been chosen. */
export const firstGame = (variant, levels) =>
  new Game(headingOf(variant, levels, { ...lastChoices(variant, levels), side: "0", clock: null }));

function clockFields(chosen) {
  const number = (value, most) => html("input", { type: "number", min: 0, max: most, step: 1, required: true, value });
  const { main, increment, byoyomi } = chosen ?? CLOCKS[1];
  const inputs = [number(main / 60, 600), number(increment, 600), number(byoyomi, 600)];
  const custom = html(
    "fieldset",
    { class: "custom-clock" },
    ["Minutes", "Increment (s)", "Byoyomi (s)"].map((label, index) => field(label, inputs[index])),
  );
  const options = [
    ["none", "No clock"],
    ...CLOCKS.map((clock, index) => [index, clockText(clock)]),
    ["custom", "Other…"],
  ];
  const reveal = () => (custom.hidden = custom.disabled = menu.value !== "custom");
  const menu = select("Clock", options, reveal);
  const preset = chosen && CLOCKS.findIndex((clock) => clockText(clock) === clockText(chosen));
  menu.value = !chosen ? "none" : preset < 0 ? "custom" : preset;
  reveal();
  const validate = () =>
    inputs[0].setCustomValidity(
      Number(inputs[0].value) || Number(inputs[2].value) ? "" : "A clock needs minutes or byoyomi.",
    );
  custom.addEventListener("input", validate);
  const read = () => {
    const [minutes, added, period] = inputs.map((input) => Number(input.value));
    return menu.value === "custom"
      ? { main: 60 * minutes, increment: added, byoyomi: period }
      : (CLOCKS[menu.value] ?? null);
  };
  return { elements: [field("Clock", menu), custom], read };
}

/** With `from`, a pair of a game and a node, the new game goes on from there. */
export function newGameDialog(variant, levels, from) {
  const [last, guest] = [lastChoices(variant, levels), guestFor(variant.name)];
  const opponents = [...levels.map((name, index) => [index + 1, name]), [TWO_PEOPLE, "Two people"]];
  if (guest) opponents.unshift([guestLevel(levels), guest]);
  const opponent = radioGroup("Opponent", opponents, last.level, () => adapt());
  const sides = [
    ...variant.sides.map((name, side) => [side, [variant.drawPiece({ side, kind: variant.emblem }), name]]),
    ["random", "Random"],
  ];
  const side = radioGroup("You play", sides, from ? from[0].turnAt(from[1]) : last.side);
  const clock = clockFields(last.clock);
  const handicaps = from ? [] : variant.handicaps;
  const handicap = select("Handicap", [["", "None"], ...handicaps.map(({ title }, index) => [index, title])], () =>
    adapt(),
  );
  const explanation = html("p", { class: "muted" });
  const adapt = () => {
    side.element.disabled = Number(opponent.value()) === TWO_PEOPLE;
    const turn = handicaps[handicap.value]?.turn;
    explanation.textContent =
      turn === undefined ? "" : `${variant.sides[turn]} plays without those pieces, and moves first.`;
  };
  const begin = (event) => {
    event.preventDefault();
    const choices = { level: Number(opponent.value()), side: side.value(), clock: clock.read() };
    const isGuest = choices.level === guestLevel(levels);
    if (guest) chooseGuest("opponent", isGuest);
    for (const [name, value] of Object.entries(choices)) if (name !== "level" || !isGuest) prefer(name, value);
    const heading = headingOf(variant, levels, choices);
    const { start, turn } = handicaps[handicap.value] ?? {};
    const game = from ? Game.startingFrom(...from, heading) : new Game({ ...heading, start, turn });
    dialog.close();
    openIn("play", variant.name, { draft: game.toJSON() });
  };
  const form = html(
    "form",
    { onsubmit: begin },
    opponent.element,
    side.element,
    clock.elements,
    handicaps.length > 0 && [field("Handicap", handicap), explanation],
    buttonRow(html("button", { class: "primary", autofocus: true }, "Start")),
  );
  adapt();
  const dialog = openDialog(from ? "Play on from this position" : `New game of ${variant.title}`, form, "new-game");
}
