// The top bar, and which view the address names:
// #play/GAME, #analyse/GAME (each with /ID for a kept game), #edit/GAME, #games, #match, #match/NUMBER or #share/CODE.

import { AnalyseView } from "./analyse/analyse.js";
import { followAddress } from "./common/address.js";
import { ask, connection, isServerAway } from "./common/api.js";
import { button, html, iconButton, select, setChildren } from "./common/dom.js";
import { learnGuest } from "./common/guest.js";
import { host } from "./common/host.js";
import { clearNotice, notify } from "./common/notices.js";
import { allTabs, prefer, preference } from "./common/storage.js";
import { capitalized, sentence } from "./common/words.js";
import { EditorView } from "./editor/editor.js";
import { allVariants, learnVariants, variantOf } from "./games/index.js";
import { openRecord } from "./library/importing.js";
import { LibraryView } from "./library/library.js";
import { SharedView } from "./library/sharing.js";
import { takeOverOldGames } from "./library/takeover.js";
import { MatchView } from "./match/match.js";
import { ReplayView } from "./match/replay.js";
import { forgetOldClocks } from "./play/clock.js";
import { PlayView } from "./play/play.js";
import { showRules } from "./rules/rules.js";
import { applyTheme, settingsDialog } from "./settings.js";

const VIEWS = {
  play: ({ variant, id }) => new PlayView(variant, id, setup.levels),
  analyse: ({ variant, id }) => new AnalyseView(variant, id, setup.levels),
  edit: ({ variant }) => new EditorView(variant, setup.levels),
  games: ({ variant }) => new LibraryView(variant),
  match: ({ game }) => (game === null ? new MatchView() : new ReplayView(game)),
  share: ({ variant }) => new SharedView(variant.name, location.hash),
};
const VIEWS_OF_ONE_GAME = ["play", "analyse", "edit"];
let setup = null;
let starting = null;
let view = null;
let address = null;

async function start() {
  setup = await ask("setup");
  if (!host.isSite) allTabs.write("door", { path: location.pathname });
  learnGuest(setup.guest);
  await learnVariants(setup.variants);
  await takeOverOldGames();
  forgetOldClocks();
}

function readAddress() {
  const [named, detail, id] = followAddress();
  const variant = [detail, !named && setup.variant, preference("variant"), setup.defaultVariant]
    .map(variantOf)
    .find(Boolean);
  const name = Object.hasOwn(VIEWS, named) ? named : setup.hasMatch ? "match" : "play";
  return { name, variant, id, game: /^\d+$/.test(detail) ? Number(detail) : null };
}

const presentVariant = () => view?.variant ?? address.variant;

function drawBar({ name, variant }) {
  const link = (goal) => {
    const href = VIEWS_OF_ONE_GAME.includes(goal) ? `#${goal}/${variant.name}` : `#${goal}`;
    return html(
      "a",
      { href, "aria-current": goal === (name === "edit" ? "analyse" : name) && "page" },
      capitalized(goal),
    );
  };
  const games = select(
    "Game",
    allVariants().map((each) => [each.name, each.title]),
    (chosen) => location.assign(`#${name}/${chosen}`),
  );
  games.value = variant.name;
  const bar = document.querySelector(".bar");
  const wasChoosing = bar.querySelector("select") === document.activeElement;
  setChildren(
    bar,
    html("span", { class: "brand" }, html("img", { src: new URL("icon.svg", import.meta.url), alt: "" }), html("span", {}, "Henka")),
    html("nav", {}, link("play"), link("analyse"), link("games"), setup.hasMatch && link("match")),
    VIEWS_OF_ONE_GAME.includes(name) && games,
    button("Rules", () => showRules(presentVariant()), { class: "quiet" }),
    iconButton("settings", "Settings", () => settingsDialog(() => view?.redraw?.())),
  );
  if (wasChoosing) games.focus();
}

async function route() {
  const main = document.querySelector("main");
  view?.close();
  clearNotice();
  let opened = (view = null);
  try {
    await (starting ??= start());
    address = readAddress();
    const isOfOneGame = VIEWS_OF_ONE_GAME.includes(address.name);
    view?.close();
    view = opened = VIEWS[address.name](address);
    if (isOfOneGame) prefer("variant", address.variant.name);
    drawBar(address);
    document.title = `${isOfOneGame ? address.variant.title : capitalized(address.name)} · Henka`;
    setChildren(main, opened.element);
    scrollTo(0, 0);
    await opened.open();
  } catch (error) {
    if (view !== opened) return;
    const failure = [html("p", {}, sentence(error.message)), button("Try again", () => location.reload())];
    setChildren(main, html("div", { class: "card failure", role: "alert" }, failure));
  }
  host.onOpened();
}

const isInText = ({ target }) => Boolean(target.closest?.("textarea, [type=search], dialog"));
const hasFiles = ({ dataTransfer }) => dataTransfer.types.includes("Files");

function receive(source) {
  if (source && address) openRecord(presentVariant().name, source).catch((error) => notify(error.message));
}

document.addEventListener("keydown", (event) => {
  if (!isInText(event) && (event.ctrlKey || event.metaKey) && event.key === "z") view?.undo?.();
  if (isInText(event) || event.target.closest?.("select") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!event.defaultPrevented && view?.press?.(event.key)) event.preventDefault();
});
document.addEventListener(
  "paste",
  (event) => isInText(event) || receive(event.clipboardData.files[0] ?? event.clipboardData.getData("text")),
);
document.addEventListener("dragover", (event) => (hasFiles(event) || !isInText(event)) && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (isInText(event) && !hasFiles(event)) return;
  event.preventDefault();
  document.querySelector("dialog[open]")?.close();
  receive(event.dataTransfer.files[0] ?? event.dataTransfer.getData("text"));
});
window.addEventListener("hashchange", route);
window.addEventListener("unhandledrejection", ({ reason }) => notify(String(reason?.message ?? reason)));
connection.addEventListener("change", () => (document.querySelector(".outage").hidden = !isServerAway()));
connection.addEventListener("ping", ({ detail: status }) => {
  const [silence, refusal] = document.querySelector(".outage").children;
  [silence.hidden, refusal.hidden] = [status === 403, status !== 403];
});
applyTheme();
route();
