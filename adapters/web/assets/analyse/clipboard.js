// Text into and out of the analysis board.

import { Line } from "../board/line.js";
import { ask } from "../common/api.js";
import { button, field, html } from "../common/dom.js";
import { openDialog } from "../common/notices.js";
import { sentence } from "../common/words.js";

export async function readPasted(variant, text) {
  const read = await ask("paste", { variant, text });
  return new Line(read.variant, read.start, read.notes);
}

export function pasteDialog(variant, onLine) {
  const input = html("textarea", {
    rows: 7,
    spellcheck: "false",
    autofocus: true,
    placeholder: "startpos moves 7g7f 3c3d",
  });
  const fault = html("p", { class: "danger", role: "alert" });
  const load = async () => {
    try {
      onLine(await readPasted(variant, input.value));
      dialog.close();
    } catch (error) {
      fault.textContent = sentence(error.message);
    }
  };
  const caption = "An SFEN or FEN, moves, a position command, a game in PGN or a line of games.jsonl";
  const dialog = openDialog(
    "Paste a position or a game",
    [field(caption, input), fault, html("div", { class: "buttons" }, button("Load", load, { class: "primary" }))],
    "roomy",
  );
}

function copyable(caption, text) {
  const box = html("textarea", { rows: 2, readonly: true, onfocus: () => box.select() }, text);
  const copy = button("Copy", async () => {
    box.select();
    const isCopied = await navigator.clipboard.writeText(text).then(
      () => true,
      () => false,
    );
    copy.textContent = isCopied ? "Copied" : "Press Ctrl-C";
  });
  return html("div", { class: "copyable" }, field(caption, box), copy);
}

export function copyDialog(line, { sfen, fen }) {
  const positions =
    sfen === fen
      ? [copyable("This position (FEN)", fen)]
      : [copyable("This position (SFEN)", sfen), copyable("This position (FEN)", fen)];
  openDialog("Copy", [positions, copyable("The whole game (USI)", line.command())], "roomy");
}
