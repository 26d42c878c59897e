// What survives a reload. Each tab has its own copy, and a new tab starts from the one saved last.

import { notify } from "./notices.js";

const FORMAT = 1;
const STORES = ["sessionStorage", "localStorage"];
const fromNewerRelease = new Set();
let hasWarned = false;

export function recall(name) {
  for (const store of STORES) {
    try {
      const saved = JSON.parse(window[store].getItem(`henka.${name}`));
      if (saved?.format === FORMAT) return saved;
      if (saved?.format > FORMAT) fromNewerRelease.add(`${store}.${name}`);
    } catch {
      // Storage is switched off or the entry is damaged; the other store may still have it.
    }
  }
  return {};
}

export function remember(name, content, { inThisTabOnly = false } = {}) {
  for (const store of inThisTabOnly ? STORES.slice(0, 1) : STORES) {
    try {
      if (!fromNewerRelease.has(`${store}.${name}`)) {
        window[store].setItem(`henka.${name}`, JSON.stringify({ ...content, format: FORMAT }));
      }
    } catch {
      if (!hasWarned) notify("this browser refuses to save the game, so a reload may lose it");
      hasWarned = true;
    }
  }
}

export const preference = (name) => recall("preferences")[name];

export const prefer = (name, value) => remember("preferences", { ...recall("preferences"), [name]: value });
