// Records out of the page: as a file, or as text to copy.

import { ask } from "../common/api.js";
import { copyText } from "../common/browser.js";
import { button, buttonRow, field, html, select, setChildren } from "../common/dom.js";
import { openDialog } from "../common/notices.js";
import { prefer, preference } from "../common/storage.js";
import { sentence } from "../common/words.js";
import { variantOf } from "../games/index.js";

export function copyable(caption, text, rows = 2) {
  const box = html("textarea", { rows, readonly: true, onfocus: () => box.select() }, text);
  const copy = button("Copy", async () => {
    box.select();
    copy.textContent = (await copyText(text)) ? "Copied" : "Press Ctrl-C";
  });
  return html("div", { class: "copyable" }, field(caption, box), copy);
}

export const bytesOf = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

export function download(name, content) {
  const address = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  html("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** `game` is in the form that the server takes. `position`, if given, can be copied too. */
export function exportDialog(game, position) {
  const { formats } = variantOf(game.variant);
  const record = html("div", { class: "field" });
  const save = button("Download", () => download(file.name, bytesOf(file.base64)), { class: "primary" });
  let file = null;
  const prepare = async () => {
    const format = choice.value;
    save.disabled = true;
    const answer = await ask("export", { game, format }).catch((error) => ({ fault: error.message }));
    if (format !== choice.value) return;
    [file, save.disabled] = [answer, Boolean(answer.fault)];
    setChildren(
      record,
      answer.fault
        ? html("p", { class: "danger" }, sentence(answer.fault))
        : [
            copyable("The record", answer.text, 7),
            html("p", { class: "warning" }, answer.losses.map(sentence).join(" ")),
          ],
    );
  };
  const choice = select(
    "Format",
    formats.map((format) => [format, format.toUpperCase()]),
    (format) => {
      prefer("export", format);
      prepare();
    },
  );
  if (formats.includes(preference("export"))) choice.value = preference("export");
  const positions = position && [
    position.sfen !== position.fen && copyable("This position (SFEN)", position.sfen),
    copyable("This position (FEN)", position.fen),
  ];
  openDialog("Export", [buttonRow(choice, save), record, positions], "roomy");
  prepare();
}
