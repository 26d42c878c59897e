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

export const buttonRow = (...buttons) => html("div", { class: "buttons" }, buttons);

let radioGroups = 0;

/** `options` are pairs of a value and its label. Returns the `element`, and `value()` for the chosen one's, as a string. */
export function radioGroup(label, options, chosen, onchange) {
  const name = `choice-${(radioGroups += 1)}`;
  const choices = options.map(([value, content]) =>
    html(
      "label",
      {},
      html("input", { type: "radio", name, value, checked: String(value) === String(chosen) }),
      html("span", {}, content),
    ),
  );
  const value = () => element.querySelector(":checked")?.value;
  const element = html(
    "fieldset",
    { class: "radios", onchange: () => onchange?.(value()) },
    html("legend", {}, label),
    html("div", {}, choices),
  );
  return { element, value };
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
  settings: "M4 7h9M19 7h1M16 4.5a2.5 2.5 0 1 0 .01 0M4 17h1M11 17h9M8 14.5a2.5 2.5 0 1 0 .01 0",
  comment: "M5 5h14v10h-8l-4 4v-4H5z",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  rename: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  delete: "M4 7h16M10 4h4M6 7l1 13h10l1-13M10 11v5M14 11v5",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

export const iconButton = (name, label, onclick) =>
  button(icon(name), onclick, { class: "quiet", "aria-label": label, title: label });

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
