// @ts-check
// A game or a position as an address or as an image, and the opening of such an address.

import { ask, PUBLIC_ADDRESS } from "../common/api.js";
import { button, buttonRow, html } from "../common/dom.js";
import { openDialog } from "../common/notices.js";
import { preference } from "../common/storage.js";
import { sentence } from "../common/words.js";
import { copyable, download } from "./exporting.js";
import { analyseRead } from "./importing.js";

/** @import { StageData } from "../common/types.js" */

const IMAGE_WIDTH = 1200;

/**
 * @param {object} game
 * @returns {Promise<{ address?: string, faults: string[] }>}
 */
const addressOf = (game) =>
  ask("share", { game }).then(
    ({ code, losses }) => ({ address: `${PUBLIC_ADDRESS}#share/${code}`, faults: losses }),
    (error) => ({ faults: [error.message] }),
  );

/**
 * @param {HTMLImageElement} image
 * @returns {Promise<Blob | null>}
 */
async function pngOf(image) {
  await image.decode();
  const height = Math.round((IMAGE_WIDTH * image.naturalHeight) / image.naturalWidth);
  const canvas = html("canvas", { width: IMAGE_WIDTH, height });
  canvas.getContext("2d").drawImage(image, 0, 0, IMAGE_WIDTH, height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/**
 * Copies the game's address, and offers the rest.
 * @param {StageData} stage
 */
export async function share({ game, node, position, flipped }) {
  const { variant, players } = game;
  const look = { players, flipped, kanji: preference("pieces") === "kanji" };
  const [whole, alone, { svg }] = await Promise.all([
    addressOf(game.toJSON()),
    addressOf({ variant, kind: "analysis", start: position?.sfen, players: ["", ""], nodes: [] }),
    ask("diagram", { ...game.question(node), ...look }),
  ]);
  const copying = whole.address ? navigator.clipboard.writeText(whole.address) : Promise.reject();
  const isCopied = await copying.then(
    () => true,
    () => false,
  );
  const source = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  const image = html("img", { class: "picture", src: source, alt: "This position" });
  const name = `${variant}-move-${node.ply}`;
  const content = [
    isCopied && html("p", { class: "good", role: "status" }, "The game's address is copied."),
    whole.address && copyable("The whole game", whole.address, 1),
    html("p", { class: "danger" }, whole.faults.map(sentence).join(" ")),
    alone.address && copyable("This position alone", alone.address, 1),
    html("p", { class: "muted" }, "Whoever has Henka can open these, or paste them into its page."),
    image,
    buttonRow(
      button("Download PNG", async () => download(`${name}.png`, await pngOf(image))),
      button("Download SVG", () => download(`${name}.svg`, svg)),
    ),
  ];
  openDialog("Share", content, "roomy").addEventListener("close", () => URL.revokeObjectURL(source));
}

export class SharedView {
  element = html("div");
  #question;
  #isClosed = false;

  /**
   * @param {string} variant
   * @param {string} code
   */
  constructor(variant, code) {
    this.#question = { variant, code };
  }

  async open() {
    const answer = await ask("shared", this.#question);
    if (this.#isClosed) return;
    // Or going back would make another entry.
    history.replaceState(null, "", `#analyse/${answer.game.variant}`);
    analyseRead(answer);
  }

  close() {
    this.#isClosed = true;
  }
}
