// Messages and questions that lie over the page.

import { button, buttonRow, classes, html, iconButton, setChildren } from "./dom.js";
import { sentence } from "./words.js";

const NEWS_MILLISECONDS = 9000;

const shelf = () => document.querySelector(".notices");

export const clearNotice = () => setChildren(shelf());

/** Takes a failure's notice away, once what failed has succeeded. */
export const retract = (topic) => shelf().querySelector(`[data-topic="${topic}"]`)?.remove();

function post(message, remedy, className, topic) {
  const act = () => {
    clearNotice();
    remedy[1]();
  };
  const buttons = [remedy && button(remedy[0], act), iconButton("close", "Dismiss", clearNotice)];
  const attributes = { class: classes("notice", className), "data-topic": topic };
  const notice = html("div", attributes, html("span", {}, sentence(message)), buttons);
  setChildren(shelf(), notice);
  return notice;
}

/** Tells of a failure, until it is dismissed. `remedy` is a pair of a button's label and what it does. */
export const notify = (message, remedy, topic) => void post(message, remedy, null, topic);

/** Tells of something that needs no answer. */
export function inform(message, remedy) {
  const notice = post(message, remedy, "news");
  setTimeout(() => notice.remove(), NEWS_MILLISECONDS);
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

export function confirmed(question, action, explanation) {
  return new Promise((resolve) => {
    const choices = [
      button("Cancel", () => dialog.close()),
      button(action, () => dialog.close("yes"), { class: "primary", autofocus: true }),
    ];
    const dialog = openDialog(question, [explanation && html("p", {}, explanation), buttonRow(choices)]);
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}
