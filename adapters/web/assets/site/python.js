// @ts-check
// A worker that runs Henka's Python. It starts when it is first needed, and anew after a failure.

import { fetchPacks } from "./downloads.js";

/** @import { Answer, Question, Reply } from "./workers/messages.js" */

export const RUNTIME = ["pyodide-wasm", "pyodide-script", "standard-library", "henka"];

export class Python {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Map<number, { resolve: (answer: Answer) => void, reject: (error: Error) => void, onLine?: (line: string) => void }>} */
  #pending = new Map();
  #count = 0;

  /** @param {string[]} packs */
  prepare(packs) {
    return this.ask({ name: "setup", query: {}, body: "{}" }, packs);
  }

  /**
   * @param {Question} question
   * @param {string[]} packs The files that it needs beyond Python itself.
   * @param {(line: string) => void} [onLine] Gets a search's reports.
   * @returns {Promise<Answer>}
   */
  async ask(question, packs, onLine) {
    this.#worker ??= this.#start(); // so that its script arrives beside the files
    const files = await fetchPacks([...RUNTIME, ...packs]);
    this.#count += 1;
    const id = this.#count;
    this.#worker ??= this.#start();
    this.#worker.postMessage({ id, question, files });
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject, onLine }));
  }

  #start() {
    const worker = new Worker(new URL("workers/worker.js", import.meta.url), { type: "module" });
    worker.onerror = (event) => this.#fail(event.message || "its script did not arrive");
    worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
      if ("fault" in data) return this.#fail(data.fault);
      const asker = this.#pending.get(data.id);
      if ("line" in data) return asker?.onLine?.(data.line);
      this.#pending.delete(data.id);
      asker?.resolve(data.answer);
    };
    return worker;
  }

  /** @param {string} cause */
  #fail(cause) {
    this.#worker?.terminate();
    this.#worker = null;
    for (const { reject } of this.#pending.values()) reject(new Error(`Henka failed in this browser: ${cause}`));
    this.#pending.clear();
  }
}
