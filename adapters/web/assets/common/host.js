// @ts-check
// Where the page runs. These are the terms of `henka play`; the site's start.js puts its own in their place.

/**
 * @typedef {object} Host
 * @property {(address: string, request: { method: string, body?: string | Blob, signal?: AbortSignal }) => Promise<Response>} send
 * @property {string} publicAddress The page's address, without any secret.
 * @property {boolean} isSite
 * @property {() => void} onOpened A view has opened, or failed to.
 * @property {() => HTMLElement | null} omissions Returns a line on what this host lacks.
 */

/** @type {Host} */
export const host = {
  send: (address, request) => fetch(address, request),
  publicAddress: new URL("/", location.href).href,
  isSite: false,
  onOpened: () => {},
  omissions: () => null,
};
