// Builds elements. Strings only ever become text nodes, so no engine name or pasted text can be taken for markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined && value !== false)
      element.setAttribute(name, value === true ? "" : value);
  }
  setChildren(element, children);
  return element;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Lists are flattened, and null, undefined, false and "" are left out. */
export function setChildren(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child || child === 0) fragment.append(child);
  element.replaceChildren(fragment);
}

export const classes = (...names) => names.filter(Boolean).join(" ");

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

/** `options` are pairs of a value and its label. */
export function select(label, options, onchange) {
  const input = html("select", { "aria-label": label, onchange: () => onchange(input.value) });
  setOptions(input, options);
  return input;
}

export function setOptions(input, options) {
  const chosen = input.value;
  setChildren(
    input,
    options.map(([value, text]) => html("option", { value }, text)),
  );
  if (options.some(([value]) => String(value) === chosen)) input.value = chosen;
}

export const field = (label, input) => html("label", { class: "field" }, html("span", {}, label), input);

const ICONS = {
  first: "M6 5v14M18 5l-8 7 8 7",
  back: "M15 5l-8 7 8 7",
  forward: "M9 5l8 7-8 7",
  last: "M18 5v14M6 5l8 7-8 7",
  flip: "M8 20V5M4 9l4-4 4 4M16 4v15M12 15l4 4 4-4",
  reset: "M5 12a7 7 0 1 0 2.2-5.1M6 3v5h5",
  close: "M6 6l12 12M18 6L6 18",
  theme: "M12 4a8 8 0 1 0 0 16a8 8 0 1 0 0-16v16M12 8h4M12 12h6M12 16h4",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

export const iconButton = (name, label, onclick) =>
  button(icon(name), onclick, { class: "quiet", "aria-label": label, title: label });

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
