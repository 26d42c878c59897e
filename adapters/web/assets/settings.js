// The person's choice of theme, pieces and notation.

import { html, radioGroup } from "./common/dom.js";
import { openDialog } from "./common/notices.js";
import { prefer, preference } from "./common/storage.js";
import { allVariants } from "./games/index.js";

const darkSystem = matchMedia("(prefers-color-scheme: dark)");

export function applyTheme() {
  document.documentElement.dataset.theme = preference("theme") ?? (darkSystem.matches ? "dark" : "light");
}

darkSystem.addEventListener("change", applyTheme);

export function settingsDialog(onChange) {
  const choice = (name, label, options) =>
    radioGroup(label, options, preference(name) ?? "", (value) => {
      prefer(name, value || null);
      applyTheme();
      onChange();
    }).element;
  const titles = (variants) => new Intl.ListFormat("en").format(variants.map(({ title }) => title));
  const remark = (has) => html("p", { class: "muted" }, `For ${titles(allVariants().filter(has))}.`);
  openDialog(
    "Settings",
    [
      choice("pieces", "Pieces", [
        ["", "Pictures"],
        ["kanji", "Kanji 歩"],
      ]),
      remark((variant) => variant.hasKanji),
      choice("notation", "Notation", [
        ["", "Western P7g-7f"],
        ["japanese", "Japanese ７六歩"],
      ]),
      remark((variant) => variant.hasJapaneseNotation),
      choice("theme", "Theme", [
        ["", "As the system"],
        ["light", "Light"],
        ["dark", "Dark"],
      ]),
    ],
    "settings",
  );
}
