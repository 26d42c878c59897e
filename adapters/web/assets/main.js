// The top bar, and which view the address names: #play/GAME, #analyse/GAME, #match or #match/NUMBER.

import { AnalyseView } from "./analyse/analyse.js";
import { showRules } from "./board/rules.js";
import { ask } from "./common/api.js";
import { button, html, iconButton, select, setChildren } from "./common/dom.js";
import { clearNotice, notify } from "./common/notices.js";
import { prefer, preference } from "./common/storage.js";
import { capitalized, sentence } from "./common/words.js";
import { allVariants, learnVariants, variantOf } from "./games/index.js";
import { MatchView } from "./match/match.js";
import { ReplayView } from "./match/replay.js";
import { PlayView } from "./play/play.js";

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
let setup = null;
let view = null;

function applyTheme() {
  document.documentElement.dataset.theme = preference("theme") ?? (darkSystem.matches ? "dark" : "light");
}

function switchTheme() {
  const wantsDark = document.documentElement.dataset.theme !== "dark";
  prefer("theme", wantsDark === darkSystem.matches ? null : wantsDark ? "dark" : "light");
  applyTheme();
}

function readAddress() {
  const [name, detail] = location.hash.slice(1).split("/");
  const variant = [detail, !name && setup.variant, preference("variant"), setup.defaultVariant]
    .map(variantOf)
    .find(Boolean);
  if (name === "play" || name === "analyse") return { name, variant };
  if (name !== "match" && !setup.hasMatch) return { name: "play", variant };
  return { name: "match", variant, game: /^\d+$/.test(detail) ? Number(detail) : null };
}

function drawBar({ name, variant }) {
  const link = (goal) =>
    html(
      "a",
      { href: goal === "match" ? "#match" : `#${goal}/${variant.name}`, "aria-current": goal === name && "page" },
      capitalized(goal),
    );
  const games = select(
    "Game",
    allVariants().map((each) => [each.name, each.title]),
    (chosen) => location.assign(`#${name}/${chosen}`),
  );
  games.value = variant.name;
  setChildren(
    document.querySelector(".bar"),
    html("span", { class: "brand" }, html("img", { src: "icon.svg", alt: "" }), html("span", {}, "Henka")),
    html("nav", {}, link("play"), link("analyse"), setup.hasMatch && link("match")),
    name !== "match" && games,
    button("Rules", () => showRules(view.variant ?? variant), { class: "quiet" }),
    iconButton("theme", "Switch between light and dark", switchTheme),
  );
}

function createView({ name, variant, game }) {
  if (name === "match") return game === null ? new MatchView() : new ReplayView(game);
  history.replaceState(null, "", `#${name}/${variant.name}`);
  prefer("variant", variant.name);
  return name === "play" ? new PlayView(variant, setup.levels) : new AnalyseView(variant);
}

async function route() {
  const main = document.querySelector("main");
  view?.close();
  clearNotice();
  let opened = (view = null);
  try {
    if (!setup) {
      const answer = await ask("setup");
      await learnVariants(answer.variants);
      setup = answer;
    }
    const address = readAddress();
    view?.close();
    view = opened = createView(address);
    drawBar(address);
    document.title = `${address.name === "match" ? "Match" : address.variant.title} · Henka`;
    setChildren(main, opened.element);
    await opened.open();
  } catch (error) {
    if (view !== opened) return;
    setChildren(
      main,
      html(
        "div",
        { class: "card failure", role: "alert" },
        html("p", {}, sentence(error.message)),
        button("Try again", route),
      ),
    );
  }
}

const isTyping = ({ target }) => Boolean(target.closest?.("textarea, dialog"));

document.addEventListener("keydown", (event) => {
  if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (view?.press?.(event.key)) event.preventDefault();
});
document.addEventListener("paste", (event) => isTyping(event) || view?.paste?.(event.clipboardData.getData("text")));
window.addEventListener("hashchange", route);
window.addEventListener("unhandledrejection", ({ reason }) => notify(String(reason?.message ?? reason)));
darkSystem.addEventListener("change", applyTheme);
applyTheme();
route();
