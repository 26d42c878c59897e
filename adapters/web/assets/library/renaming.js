// @ts-check
// Gives a kept game a name of its own. That is the record's title, so it goes wherever the game is exported.

import { ask } from "../common/api.js";
import { uniqueName } from "../common/browser.js";
import { buttonRow, field, html } from "../common/dom.js";
import { openDialog } from "../common/notices.js";
import { playersText } from "../common/words.js";
import { Game } from "./game.js";

const LONGEST_NAME = 200;

/**
 * @param {string} id
 * @param {string} name
 */
async function rename(id, name) {
  const { revision, game } = await ask("kept", { id });
  const renamed = { ...new Game(game).toJSON(), tags: { ...game.tags, Title: name } };
  const change = { writer: uniqueName(), count: 1, yields: true, id, revision, game: renamed };
  if ((await ask("keep", change)).isOvertaken) throw new Error("the game has just been changed elsewhere; try again");
}

/**
 * @param {{ id: string, kind: string, players: string[], tags: Record<string, string> }} heading
 * @param {() => void} onRenamed
 */
export function renameDialog(heading, onRenamed) {
  const input = html("input", {
    type: "text",
    value: heading.tags.Title ?? "",
    placeholder: playersText(heading),
    maxlength: LONGEST_NAME,
    autofocus: true,
  });
  const submit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    dialog.close();
    await rename(heading.id, input.value.trim());
    onRenamed();
  };
  const save = buttonRow(html("button", { class: "primary" }, "Save"));
  const dialog = openDialog("Rename", html("form", { onsubmit: submit }, field("Name", input), save));
  input.select();
}
