// Changes on their way to the server. Each waits in the browser until the server has it, so it survives a closed tab.
// A change has a `writer`, which is one opening of one game in one tab, and holds the whole game.

import { ask } from "../common/api.js";
import { notify, retract } from "../common/notices.js";
import { allTabs } from "../common/storage.js";

const waiting = new Map();
const receipts = new Map();
let sending = Promise.resolve();

const nameOf = (writer) => `unsent.${writer}`;

export function enqueue(change) {
  waiting.set(change.writer, change);
  allTabs.write(nameOf(change.writer), change);
}

// Where the browser stores nothing, a change would go with the tab.
window.addEventListener("beforeunload", (event) => {
  const isOnlyHere = ({ writer, count }) => allTabs.read(nameOf(writer))?.count !== count;
  if ([...waiting.values()].some(isOnlyHere)) event.preventDefault();
});

export const unsentBy = (writer) => waiting.get(writer) ?? allTabs.read(nameOf(writer));

/** Those of other tabs too, which may have been closed. */
export function allUnsent() {
  const left = allTabs.namesFrom("unsent.").map((name) => allTabs.read(name)?.writer);
  return [...new Set([...waiting.keys(), ...left])].map(unsentBy).filter(Boolean);
}

export function discardUnsent(writer) {
  waiting.delete(writer);
  allTabs.remove(nameOf(writer));
}

/** The server's last answer to a writer: the `id` and `revision` of its file, or `isOvertaken`. */
export const receiptOf = (writer) => receipts.get(writer);

async function deliver(writer) {
  const change = unsentBy(writer);
  if (!change) return;
  const last = receipts.get(writer);
  receipts.set(writer, await ask("keep", last?.id ? { ...change, id: last.id, revision: last.revision } : change));
  if (unsentBy(writer)?.count === change.count) discardUnsent(writer);
  retract(`unsent ${writer}`);
}

/** Sends one change at a time. One that is refused stays, and the refusal is told. */
export function sendUnsent(writers = allUnsent().map((change) => change.writer)) {
  const remedy = ["Your games", () => location.assign("#games")];
  const tell = (writer) => (error) => notify(`a game is not kept yet: ${error.message}`, remedy, `unsent ${writer}`);
  for (const writer of writers) sending = sending.then(() => deliver(writer)).catch(tell(writer));
  return sending;
}
