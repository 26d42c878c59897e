// @ts-check
// All the kept games as one zip file, out of the page and into it.

import { goTo } from "../common/address.js";
import { ask } from "../common/api.js";
import { html } from "../common/dom.js";
import { notify, openDialog } from "../common/notices.js";
import { counted, sentence } from "../common/words.js";
import { bytesOf, download } from "./exporting.js";
import { allUnsent } from "./outbox.js";

const SIGNATURE = "PK\x03\x04";
const LARGEST_ARCHIVE = 100 << 20;

/** @param {ArrayBuffer} start A file's first bytes. */
export const isArchive = (start) => new TextDecoder().decode(start.slice(0, SIGNATURE.length)) === SIGNATURE;

export async function downloadAll() {
  const { name, base64, faults } = await ask("pack");
  download(name, bytesOf(base64));
  if (allUnsent().length) faults.push("the games that are not kept yet must be exported one by one");
  if (faults.length) notify(`the zip file is incomplete. ${faults.map(sentence).join(" ")}`);
}

/** @param {File} file */
export async function openArchive(file) {
  if (file.size > LARGEST_ARCHIVE) throw new Error(`a zip file of games may have ${LARGEST_ARCHIVE >> 20} MB`);
  const { added, known, others } = await ask("unpack", new Blob([await file.arrayBuffer()]));
  const news = [
    `Added ${counted(added, "game")}.`,
    known > 0 && `You had ${counted(known, "game")} already.`,
    others > 0 && `Passed over ${counted(others, "file")} that “Download all” did not write.`,
  ];
  goTo("#games");
  openDialog(file.name, html("p", {}, news.filter(Boolean).join(" ")));
}
