// @ts-check
// The engine of `henka play --engine`, and whether this tab wants it or Henka. It is wanted until it is turned down.

import { select } from "./dom.js";
import { thisTab } from "./storage.js";

/** @typedef {{ name: string, variants: string[] }} Guest */
/** @typedef {"opponent" | "analyst"} Role */

/** @type {Guest | null} */
let guest = null;
/** @type {Partial<Record<Role, boolean>>} */
const wanted = thisTab.read("guest") ?? {};

/** @param {Guest | null} described */
export function learnGuest(described) {
  guest = described;
}

/**
 * Returns its name, if it plays this game.
 * @param {string} variant
 */
export const guestFor = (variant) => (guest?.variants.includes(variant) ? guest.name : null);

/**
 * @param {Role} role
 * @param {string} variant
 */
export const usesGuest = (role, variant) => guestFor(variant) !== null && wanted[role] !== false;

/**
 * @param {Role} role
 * @param {boolean} isWanted
 */
export function chooseGuest(role, isWanted) {
  wanted[role] = isWanted;
  thisTab.write("guest", wanted);
}

/**
 * Addresses a hint, an analysis or a review to the chosen engine.
 * @param {{ variant: string }} question
 */
export const askingAnalyst = (question) => ({ ...question, guest: usesGuest("analyst", question.variant) });

/**
 * Returns null if there is no choice.
 * @param {string} variant
 * @param {() => void} onChange
 */
export function analystMenu(variant, onChange) {
  const name = guestFor(variant);
  if (name === null) return null;
  const options = [
    ["guest", name],
    ["own", "Henka (built in)"],
  ];
  const menu = select("Analyst and reviewer", options, (/** @type {string} */ value) => {
    chooseGuest("analyst", value === "guest");
    onChange();
  });
  menu.value = usesGuest("analyst", variant) ? "guest" : "own";
  return menu;
}
