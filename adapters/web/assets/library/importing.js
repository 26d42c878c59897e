// Records into the page: pasted, dropped or chosen from the disk. Each opens as a new entry, and replaces nothing.

import { ask } from "../common/api.js";
import { button, buttonRow, field, html } from "../common/dom.js";
import { notify, openDialog } from "../common/notices.js";
import { counted, resultText, sentence, titleOf } from "../common/words.js";
import { isArchive, openArchive } from "./archive.js";
import { Game } from "./game.js";
import { openIn } from "./keeper.js";
import { readShared } from "./sharing.js";

function analyseRead({ game, notes }) {
  openIn("analyse", game.variant, { draft: new Game(game).toJSON(), keeps: true, notes });
}

function chooseGame(headings, count, read) {
  const row = (heading, index) =>
    button(
      [
        html("span", { class: "muted" }, index + 1),
        heading.fault
          ? html("span", { class: "danger" }, sentence(heading.fault))
          : [
              html("span", {}, titleOf(heading)),
              html("span", { class: "muted" }, `${resultText(heading.ending)} · ${counted(heading.plies, "move")}`),
            ],
      ],
      () => {
        dialog.close();
        read(index).then(analyseRead, (error) => notify(error.message));
      },
    );
  const more = count > headings.length && html("p", { class: "muted" }, `These are the first ${headings.length}.`);
  const dialog = openDialog(
    `Which of the ${count.toLocaleString("en")} games?`,
    [html("div", { class: "choices" }, headings.map(row)), more],
    "roomy",
  );
}

/** `source` is a file or a text. A record that does not name its game is taken for one of `variant` first. */
export async function openRecord(variant, source) {
  if (typeof source === "string" && /^\S*#share\/\S*$/.test(source.trim()))
    return (await readShared(variant, source.trim())).open();
  // A file is read here, since one that cannot be read would look like a server that does not answer.
  const bytes =
    source instanceof File &&
    (await source
      .slice(0, 2 << 20)
      .arrayBuffer()
      .catch(() => null));
  if (bytes === null) throw new Error(`${source.name} cannot be read: is it a folder?`);
  if (bytes && isArchive(bytes)) return openArchive(source);
  const read = (index) =>
    bytes
      ? ask(`file?${new URLSearchParams({ variant, index: index ?? "" })}`, new Blob([bytes]))
      : ask("paste", { variant, index, text: source });
  const answer = await read();
  if (answer.game) analyseRead(answer);
  else chooseGame(answer.headings, answer.count, read);
}

export function importDialog(variant) {
  const input = html("textarea", { rows: 7, spellcheck: "false", autofocus: true });
  const fault = html("p", { class: "danger", role: "alert" });
  const load = async (source) => {
    try {
      await openRecord(variant, source);
      dialog.close();
    } catch (error) {
      fault.textContent = sentence(error.message);
    }
  };
  const picker = html("input", {
    type: "file",
    hidden: true,
    onchange: () => picker.files[0] && load(picker.files[0]),
    onclick: () => (picker.value = ""),
  });
  const dialog = openDialog(
    "Open a game or a position",
    [
      field("Paste KIF, KI2, CSA, PGN, USI moves, an SFEN, a FEN or a shared address", input),
      fault,
      buttonRow(
        button("Choose a file…", () => picker.click()),
        button("Open", () => load(input.value), { class: "primary" }),
      ),
      html("p", { class: "muted" }, "You can also drop a file on any page, or paste there with Ctrl-V."),
      picker,
    ],
    "roomy",
  );
}
