// Messages and questions that lie over the page.

import { button, html, iconButton, setChildren } from "./dom.js";
import { sentence } from "./words.js";

const shelf = () => document.querySelector(".notices");

export const clearNotice = () => setChildren(shelf());

/** `remedy` is a pair of a button's label and what it does. */
export function notify(message, remedy) {
  const act = () => {
    clearNotice();
    remedy[1]();
  };
  const buttons = [remedy && button(remedy[0], act), iconButton("close", "Dismiss", clearNotice)];
  setChildren(shelf(), html("div", { class: "notice" }, html("span", {}, sentence(message)), buttons));
}

export function openDialog(title, content, className = "") {
  const heading = html(
    "header",
    {},
    html("h2", {}, title),
    iconButton("close", "Close", () => dialog.close()),
  );
  const dialog = html("dialog", { class: className, "aria-label": title }, html("div", {}, heading, content));
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("pointerdown", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function confirmed(question, action) {
  return new Promise((resolve) => {
    const choices = [
      button("Cancel", () => dialog.close()),
      button(action, () => dialog.close("yes"), { class: "primary", autofocus: true }),
    ];
    const dialog = openDialog(question, html("div", { class: "buttons" }, choices));
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}
