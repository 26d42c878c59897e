// The games. A variant is the server's description of one, together with its look.
// The look is plain.js, overlaid with games/NAME/index.js if there is such a file. Nothing else knows a game by name.

import { html } from "../common/dom.js";
import { plain } from "./plain.js";

const variants = new Map();

export async function withLook(description) {
  const { look } = description.hasLook && (await import(`./${description.name}/index.js`));
  const variant = { ...plain, ...look, ...description };
  if (!(variant.emblem in variant.pieces)) [variant.emblem] = Object.keys(variant.pieces);
  if (variant.stylesheet) document.head.append(html("link", { rel: "stylesheet", href: variant.stylesheet }));
  return variant;
}

export async function learnVariants(descriptions) {
  for (const variant of await Promise.all(descriptions.map(withLook))) variants.set(variant.name, variant);
}

export const allVariants = () => [...variants.values()];

/** Returns undefined for a name that is no game's. */
export const variantOf = (name) => variants.get(name);
