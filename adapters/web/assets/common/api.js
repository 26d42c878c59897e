// Talks to the server. Every failure is an Error whose message can be shown as it is.

const UNREACHABLE = "the server does not answer: is `henka play` still running?";
const PATIENCE = 30_000;

/** The server understood, and said no. */
export class Refusal extends Error {}

async function post(route, question, signal) {
  let response;
  try {
    response = await fetch(`api/${route}`, { method: "POST", body: JSON.stringify(question), signal });
  } catch {
    throw new Error(UNREACHABLE);
  }
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  if (answer.error) throw new Refusal(answer.error);
  throw new Error(`the server failed (${response.status}); the terminal of \`henka play\` shows why`);
}

export async function ask(route, question = {}) {
  return (await post(route, question, AbortSignal.timeout(PATIENCE))).json();
}

/** Hands each report of a search to `onReport`. Aborting `signal` stops the search, and is no failure. */
export async function follow(route, question, signal, onReport) {
  try {
    const response = await post(route, question, signal);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let unfinished = ""; ;) {
      const { value, done } = await reader.read().catch(() => ({ done: true }));
      if (done || signal.aborted) throw new Error(UNREACHABLE);
      const lines = (unfinished + value).split("\n");
      unfinished = lines.pop();
      for (const report of lines.map((line) => JSON.parse(line))) {
        if (report.error) throw new Error(report.error);
        if (report.done) return;
        onReport(report);
      }
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
