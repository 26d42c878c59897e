// @ts-check
// The site's large files. They are compressed beforehand, since a plain file server does not do that, and
// stay so until a worker takes them.

/**
 * What `make site` has written into the page.
 * @typedef {object} Built
 * @property {{ variants: { name: string, title: string, lacksTablebase: boolean }[], defaultVariant: string }} setup
 *   The answer to the page's first question.
 * @property {Record<string, import("../common/types.js").Position>} starts Each game's first position.
 * @property {Record<string, number>} packs Each file's size, by name.
 * @property {string} source The address of Henka's source archive.
 */

/** @type {Built} */
export const built = JSON.parse(document.querySelector("#built")?.textContent ?? "");

/** @type {Map<string, Promise<Blob>>} */
const downloads = new Map();

/** Has a `change` event as bytes arrive. */
export const progress = Object.assign(new EventTarget(), { received: 0, expected: 0 });

/**
 * @param {string} name
 * @param {RequestCache} cache
 * @returns {Promise<Blob>}
 */
async function download(name, cache = "default") {
  progress.expected += built.packs[name];
  const counter = new TransformStream({
    transform(chunk, next) {
      progress.received += chunk.length;
      progress.dispatchEvent(new Event("change"));
      next.enqueue(chunk);
    },
  });
  try {
    const { ok, status, body } = await fetch(new URL(`../packs/${name}.bin`, import.meta.url), { cache });
    if (!ok || !body) throw new Error(`status ${status}`);
    const file = await new Response(body.pipeThrough(counter)).blob();
    if (file.size !== built.packs[name]) throw new Error(`${file.size} of ${built.packs[name]} bytes`);
    return file;
  } catch (error) {
    if (cache !== "reload") return download(name, "reload"); // a cache may have kept a damaged copy
    downloads.delete(name);
    throw new Error(`the file ${name}.bin did not arrive whole (${error}); check the connection, or reload the page`);
  }
}

/**
 * Returns these files by name, but for those that the site has no need of, such as a network for a game without one.
 * @param {string[]} names
 * @returns {Promise<Record<string, Blob>>}
 */
export async function fetchPacks(names) {
  const entries = names
    .filter((name) => Object.hasOwn(built.packs, name))
    .map(async (name) => {
      if (!downloads.has(name)) downloads.set(name, download(name));
      return [name, await downloads.get(name)];
    });
  return Object.fromEntries(await Promise.all(entries));
}
