// @ts-check
// What the page and a worker say to each other.

/**
 * @typedef {object} Question
 * @property {string} name
 * @property {Record<string, string>} query
 * @property {string | Blob} body
 * @property {string} [leash] A search goes on for as long as this address opens.
 */

/** @typedef {{ id: number, question: Question, files: Record<string, Blob> }} Order */
/** @typedef {{ status: number, body: string }} Answer */
/** @typedef {{ id: number, line: string } | { id: number, answer: Answer } | { fault: string }} Reply */

export {};
