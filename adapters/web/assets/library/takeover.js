// Hands the server the games that version 1 of the page kept in the browser. The entries themselves are left as they are.

import { Refusal, ask } from "../common/api.js";
import { notify } from "../common/notices.js";
import { allTabs, thisTab } from "../common/storage.js";
import { setBookmark } from "./keeper.js";

const STORAGE_FULL = 507;

async function takeOver(store, name) {
  const saved = store.read(name);
  const text = JSON.stringify(saved);
  if (!saved || store.read(`taken.${name}`)?.text === text) return;
  const [view, variant] = name.split(".");
  try {
    const { id, moves } = await ask("takeover", { view, variant, saved });
    if (id) setBookmark(view, variant, { id, moves, flipped: Boolean(saved.flipped) });
  } catch (error) {
    notify(`a game that this browser had saved cannot be opened: ${error.message}`);
    if (!(error instanceof Refusal) || error.status >= STORAGE_FULL) return;
  }
  store.write(`taken.${name}`, { text });
}

export async function takeOverOldGames() {
  // The tab's own come last, so that it goes on with them.
  for (const store of [allTabs, thisTab]) {
    for (const name of [...store.namesFrom("play."), ...store.namesFrom("analyse.")]) await takeOver(store, name);
  }
}
