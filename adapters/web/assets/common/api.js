// Talks to the server. A request outlasts the server's absence: it waits, and is sent again, so each must bear repeating.
// Every failure is an Error whose message can be shown as it is.

import { pause } from "./dom.js";
import { host } from "./host.js";

const LARGEST_REQUEST = 1 << 20;
const [PING_INTERVAL, PING_PATIENCE] = [1500, 4000];
const MOST_ATTEMPTS = 3;
let outage = null;

/** The server understood, and said no. */
export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

class BrokenConnection extends Error {}

/** Has a `change` event whenever the server goes or comes back, and a `ping` with the status of each ping. */
export const connection = new EventTarget();

export const isServerAway = () => outage !== null;

async function isAnswering() {
  const request = { method: "POST", signal: AbortSignal.timeout(PING_PATIENCE) };
  const { ok = false, status } = await host.send("api/ping", request).catch(() => ({}));
  connection.dispatchEvent(new CustomEvent("ping", { detail: status }));
  return ok;
}

async function awaitReturn() {
  do await pause(PING_INTERVAL);
  while (!(await isAnswering()));
  outage = null;
  connection.dispatchEvent(new Event("change"));
}

/** Returns whether the server answers now. */
export async function reachServer() {
  if (!outage && (await isAnswering())) return true;
  if (!outage) {
    outage = awaitReturn();
    connection.dispatchEvent(new Event("change"));
  }
  return false;
}

/** Waits until the server answers. Returns whether it was away. */
async function sitOutOutage() {
  if (await reachServer()) return false;
  await outage;
  return true;
}

async function persist(attempt, signal) {
  // A suspended server breaks no connection, so only a second question tells it from a long search.
  const watch = setInterval(sitOutOutage, PING_INTERVAL);
  try {
    for (let attempts = 1; !signal?.aborted; attempts += 1) {
      try {
        return await attempt();
      } catch (error) {
        if (signal?.aborted) return;
        if (!(error instanceof BrokenConnection)) throw error;
      }
      if (await sitOutOutage()) attempts = 0;
      if (attempts === MOST_ATTEMPTS) throw new Error("the server breaks off; the terminal of `henka play` shows why");
    }
  } finally {
    clearInterval(watch);
  }
}

const broken = () => Promise.reject(new BrokenConnection());

async function post(route, question, signal) {
  const body = question instanceof Blob ? question : JSON.stringify(question);
  if (route !== "unpack" && (body.size ?? new TextEncoder().encode(body).length) > LARGEST_REQUEST)
    throw new Refusal(
      `the page takes at most ${LARGEST_REQUEST >> 20} MB at once; \`henka convert\` can split a larger file`,
      413,
    );
  const response = await host.send(`api/${route}`, { method: "POST", body, signal }).catch(broken);
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  if (answer.error) throw new Refusal(answer.error, response.status);
  throw new Error(`the server failed (${response.status}); the terminal of \`henka play\` shows why`);
}

/** `question` is an object, or a file's bytes. */
export const ask = (route, question = {}) => persist(async () => (await post(route, question)).json().catch(broken));

/** Hands each report of a search to `onReport`. Aborting `signal` stops the search, and is no failure. */
export function follow(route, question, signal, onReport) {
  return persist(async () => {
    const response = await post(route, question, signal);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let unfinished = ""; ;) {
      const { value, done } = await reader.read().catch(broken);
      if (done || signal.aborted) throw new BrokenConnection();
      const lines = (unfinished + value).split("\n");
      unfinished = lines.pop();
      for (const report of lines.map((line) => JSON.parse(line))) {
        if (report.error) throw new Error(report.error);
        if (report.done) return;
        onReport(report);
      }
    }
  }, signal);
}

/** Returns the last report of a search, or undefined if it was aborted. */
export async function searchFor(route, question, signal) {
  let answer;
  await follow(route, question, signal, (report) => (answer = report));
  return signal.aborted ? undefined : answer;
}
