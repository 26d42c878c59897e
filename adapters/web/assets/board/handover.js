// Takes a line from storage, or from one view to another.

import { Refusal } from "../common/api.js";
import { confirmed, notify } from "../common/notices.js";
import { recall, remember } from "../common/storage.js";
import { Line } from "./line.js";

/** Shows a saved line. One that the server refuses gives way to a new game; if the server is away, this throws. */
export async function showSaved(stage, saved, beforeShowing = () => {}) {
  const { variant } = stage.line;
  try {
    const line = await Line.restore(variant, saved);
    beforeShowing(line);
    await stage.show(line, Number.isInteger(saved.ply) ? Math.max(0, Math.min(saved.ply, line.length)) : line.length);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await stage.show(new Line(variant));
    notify(`the saved game cannot be opened: ${error.message}`);
  }
}

export function analyseLine(line, ply, flipped) {
  remember(`analyse.${line.variant}`, { ...line.saved(), ply, flipped });
  location.hash = `#analyse/${line.variant}`;
}

/** The person takes `side`, which is the side to move. */
export async function playLine(line, side) {
  const game = recall(`play.${line.variant}`);
  if (game.moves?.length && !(await confirmed("Replace the game on the Play board?", "Replace"))) return;
  remember(`play.${line.variant}`, { ...line.saved(), level: game.level, side, flipped: side === 1 });
  location.hash = `#play/${line.variant}`;
}
