// @ts-check
// Answers the page's questions by calling site/host.py.

import { StorageRefusal, withGames } from "./database.js";
import { watch } from "./leash.js";
import { install, startPyodide } from "./runtime.js";

/** @import { Answer, Order, Reply } from "./messages.js" */
/** @import { Pyodide } from "./runtime.js" */

const [GAMES, BODY] = ["/games", "/tmp/body"];
const STORAGE_FULL = 507;
// Where nothing can be stored, these find no games, and the page still opens.
const READING = ["library", "kept"];

/** @type {Promise<{ pyodide: Pyodide, host: any }> | null} */
let ready = null;

/** @param {Reply} reply */
const tell = (reply) => self.postMessage(reply);

/**
 * @param {number} status
 * @param {string} error
 */
const refusal = (status, error) => ({ status, body: JSON.stringify({ error }) });

/** @param {Order["files"]} files */
async function start(files) {
  const pyodide = await startPyodide(files);
  await install(pyodide, files);
  return { pyodide, host: pyodide.pyimport("henka.adapters.web.site.host").Host(GAMES) };
}

/** @param {Order} order */
async function answer({ id, question: { name, query, body, leash }, files }) {
  ready = (ready ?? start(files)).then((python) => install(python.pyodide, files).then(() => python));
  const { pyodide, host } = await ready;
  const content = typeof body === "string" ? new TextEncoder().encode(body) : new Uint8Array(await body.arrayBuffer());
  const isUnwanted = leash ? watch(leash) : () => false;
  const emit = (/** @type {string} */ line) => isUnwanted() || tell({ id, line });
  /** @returns {Answer} */
  const work = () => {
    pyodide.FS.writeFile(BODY, content);
    const text = !isUnwanted() && host.answer(name, JSON.stringify(query), BODY, emit, isUnwanted);
    return isUnwanted() ? refusal(500, "the search was cut short") : JSON.parse(text);
  };
  if (!host.uses_store(name)) return work();
  try {
    return await withGames(host, work);
  } catch (error) {
    if (!(error instanceof StorageRefusal)) throw error;
    if (!READING.includes(name)) return refusal(STORAGE_FULL, error.message);
    host.catch_up("[]");
    return work();
  }
}

self.onmessage = (/** @type {MessageEvent<Order>} */ { data }) =>
  answer(data).then(
    (answered) => tell({ id: data.id, answer: answered }),
    (error) => {
      console.error(error);
      // A traceback ends in its cause.
      tell({ fault: String(error).trim().replace(/.*\n/s, "") });
    },
  );
