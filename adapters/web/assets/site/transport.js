// @ts-check
// Carries the page's questions to Python, and answers as `fetch` would from the server.

import { built } from "./downloads.js";
import { Python } from "./python.js";

/** @import { Question } from "./workers/messages.js" */

// A worker that searches hears nothing else, so quick questions have their own. A review runs beside an analysis.
export const desk = new Python();
export const searcher = new Python();
/** @type {Record<string, Python | undefined>} */
const SEARCHERS = { move: searcher, hint: searcher, analysis: searcher, review: new Python() };
let hasAskedToPersist = false;

/** @param {Error} error */
const faultOf = (error) => JSON.stringify({ error: error.message });

/** @param {Question} question */
const variantOf = ({ body }) => JSON.parse(String(body)).variant;

/**
 * @param {Python} python
 * @param {Question} question
 * @param {AbortSignal} [signal]
 */
function search(python, question, signal) {
  // The one thing that a busy worker can notice, short of shared memory, is that an address no longer opens.
  const leash = URL.createObjectURL(new Blob());
  const lines = new ReadableStream({
    async start(stream) {
      const stop = () => {
        URL.revokeObjectURL(leash);
        stream.error(signal?.reason);
      };
      const emit = (/** @type {string} */ line) =>
        void (signal?.aborted || stream.enqueue(new TextEncoder().encode(`${line}\n`)));
      signal?.addEventListener("abort", stop);
      const asking = python.ask({ ...question, leash }, [`network-${variantOf(question)}`], emit);
      emit(await asking.then(({ body }) => body, faultOf));
      signal?.removeEventListener("abort", stop);
      URL.revokeObjectURL(leash);
      if (!signal?.aborted) stream.close();
    },
  });
  return new Response(lines);
}

/** @type {import("../common/host.js").Host["send"]} */
export async function send(address, { body = "", signal }) {
  const { pathname, searchParams } = new URL(address, location.href);
  const name = pathname.slice(pathname.lastIndexOf("/") + 1);
  if (name === "ping") return new Response();
  if (name === "setup") return new Response(JSON.stringify(built.setup));
  const question = { name, query: Object.fromEntries(searchParams), body };
  if (SEARCHERS[name]) return search(SEARCHERS[name], question, signal);
  if (name === "keep" && !hasAskedToPersist) {
    hasAskedToPersist = true;
    // Or the browser may clear the games when the disk runs short.
    navigator.storage?.persist().catch(() => {});
  }
  const packs = name === "book" ? [`book-${variantOf(question)}`] : name === "file" ? ["decoder"] : [];
  return desk.ask(question, packs).then(
    ({ status, body }) => new Response(body, { status }),
    (error) => new Response(faultOf(error), { status: 500 }),
  );
}
