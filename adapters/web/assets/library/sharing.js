// @ts-check
// A game or a position as an address or as an image, and the opening of such an address.

import { ask } from "../common/api.js";
import { copyText } from "../common/browser.js";
import { button, buttonRow, html } from "../common/dom.js";
import { host } from "../common/host.js";
import { openDialog } from "../common/notices.js";
import { preference } from "../common/storage.js";
import { sentence } from "../common/words.js";
import { copyable, download } from "./exporting.js";
import { Game } from "./game.js";
import { openIn } from "./keeper.js";

/** @import { StageData } from "../common/types.js" */

const IMAGE_WIDTH = 1200;
// Ends the address of a game between two people that is to go on.
const TO_PLAY = "/play";

/**
 * @param {object} game
 * @returns {Promise<{ address?: string, faults: string[] }>}
 */
const addressOf = (game, suffix = "") =>
  ask("share", { game }).then(
    ({ code, losses }) => ({ address: `${host.publicAddress}#share/${code}${suffix}`, faults: losses }),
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
  const goesOn = game.kind === "game" && !game.ending && !game.levels.some(Boolean);
  const [whole, alone, { svg }] = await Promise.all([
    addressOf(game.toJSON(), goesOn ? TO_PLAY : ""),
    addressOf({ variant, kind: "analysis", start: position?.sfen, players: ["", ""], nodes: [] }),
    ask("diagram", { ...game.question(node), ...look }),
  ]);
  const isCopied = whole.address && (await copyText(whole.address));
  const source = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  const image = html("img", { class: "picture", src: source, alt: "This position" });
  const name = `${variant}-move-${node.ply}`;
  const content = [
    isCopied && html("p", { class: "good", role: "status" }, "The game's address is copied."),
    whole.address && copyable("The whole game", whole.address, 1),
    html("p", { class: "danger" }, whole.faults.map(sentence).join(" ")),
    alone.address && copyable("This position alone", alone.address, 1),
    goesOn && html("p", {}, "To play by links, your friend opens the game, moves, and shares it back."),
    !host.isSite && html("p", { class: "muted" }, "Whoever has Henka can open these, or paste them into its page."),
    image,
    buttonRow(
      button("Download PNG", async () => download(`${name}.png`, await pngOf(image))),
      button("Download SVG", () => download(`${name}.svg`, svg)),
    ),
  ];
  openDialog("Share", content, "roomy").addEventListener("close", () => URL.revokeObjectURL(source));
}

/**
 * Returns where a shared address leads, and what opens its game there as a new entry.
 * @param {string} variant
 * @param {string} address
 */
export async function readShared(variant, address) {
  const [, code = ""] = address.slice(address.indexOf("#")).split("/");
  const { game, notes } = await ask("shared", { variant, code });
  const draft = new Game(game).toJSON();
  const bookmark = { draft, keeps: true, notes };
  const toPlay = { ...bookmark, draft: { ...draft, kind: "game" }, flipped: (game.turn + game.end) % 2 === 1 };
  const goesOn = address.endsWith(TO_PLAY) && !game.ending;
  const view = goesOn ? "play" : "analyse";
  return { place: `#${view}/${game.variant}`, open: () => openIn(view, game.variant, goesOn ? toPlay : bookmark) };
}

export class SharedView {
  element = html("div");
  #variant;
  #address;
  #isClosed = false;

  /**
   * @param {string} variant
   * @param {string} address
   */
  constructor(variant, address) {
    this.#variant = variant;
    this.#address = address;
  }

  async open() {
    const shared = await readShared(this.#variant, this.#address);
    if (this.#isClosed) return;
    // Or going back would make another entry.
    history.replaceState(null, "", shared.place);
    shared.open();
  }

  close() {
    this.#isClosed = true;
  }
}
