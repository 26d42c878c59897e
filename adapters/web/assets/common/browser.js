// @ts-check
// What a browser offers only over HTTPS or on this machine, in a form that serves a site over plain HTTP too.

export const uniqueName = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Returns whether the text is on the clipboard.
 * @param {string} text
 */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * Waits until no other tab does work of this name, if the browser can tell.
 * @param {string} name
 * @param {AbortSignal} signal
 * @param {() => Promise<void>} work
 */
export async function inTurn(name, signal, work) {
  let hasBegun = false;
  const begin = () => {
    hasBegun = true;
    return work();
  };
  try {
    await navigator.locks.request(name, { signal }, begin);
  } catch (error) {
    // A browser that refuses to store refuses locks too.
    if (hasBegun || signal.aborted) throw error;
    await work();
  }
}
