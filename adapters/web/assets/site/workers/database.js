// @ts-check
// The browser's database of kept games. site/store.py has the shape of its records.

const [NAME, VERSION, GAMES] = ["henka", 1, "games"];

/**
 * Python's folder of games. Every argument and result is JSON.
 * @typedef {object} Mirror
 * @property {(keys: string) => string} catch_up
 * @property {(keyAndRecord: string) => void} take
 * @property {() => string} changes
 */

/** Its message can be shown as it is. */
export class StorageRefusal extends Error {
  /** @param {unknown} cause */
  constructor(cause) {
    const name = cause instanceof DOMException ? cause.name : "";
    super(
      { VersionError: "a newer Henka keeps the games in this browser, so this page cannot" }[name] ??
        { QuotaExceededError: "this browser has no room left for games" }[name] ??
        "this browser refuses to store games",
    );
  }
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(new StorageRefusal(request.error));
  });

/**
 * @template T
 * @param {() => T} action
 */
function attempt(action) {
  try {
    return action();
  } catch (error) {
    throw new StorageRefusal(error);
  }
}

export async function openDatabase() {
  const request = attempt(() => indexedDB.open(NAME, VERSION));
  request.onupgradeneeded = () => request.result.createObjectStore(GAMES);
  return resultOf(request);
}

/**
 * Brings the mirror up to date, does the work and stores what it changed, in one transaction that no other tab can enter.
 * @template T
 * @param {Mirror} mirror
 * @param {() => T} work
 */
export async function withGames(mirror, work) {
  const database = await openDatabase();
  try {
    const transaction = attempt(() => database.transaction(GAMES, "readwrite", { durability: "strict" }));
    const games = transaction.objectStore(GAMES);
    const ended = new Promise((resolve) => {
      transaction.oncomplete = transaction.onabort = ({ type }) => resolve(type);
    });
    /** @type {string[][]} */
    const missing = JSON.parse(mirror.catch_up(JSON.stringify(await resultOf(games.getAllKeys()))));
    await Promise.all(missing.map(async (key) => mirror.take(JSON.stringify([key, await resultOf(games.get(key))]))));
    const result = work();
    const changes = JSON.parse(mirror.changes());
    try {
      for (const key of changes.gone) games.delete(key);
      for (const [key, record] of changes.new) games.put(record, key);
    } catch (error) {
      transaction.abort(); // or the old state of a game would be gone without the new
      throw new StorageRefusal(error);
    }
    if ((await ended) === "abort") throw new StorageRefusal(transaction.error);
    return result;
  } finally {
    database.close();
  }
}
