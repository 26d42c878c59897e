// @ts-check
// Makes the page a site, before main.js runs: Python in workers answers in the server's place.

import { html } from "../common/dom.js";
import { host } from "../common/host.js";
import { notify } from "../common/notices.js";
import { built } from "./downloads.js";
import { showLoading } from "./loading.js";
import { keepForOfflineUse } from "./offline.js";
import { desk, searcher, send } from "./transport.js";
import { openDatabase } from "./workers/database.js";

/** @import { Variant } from "../common/types.js" */

const ready = desk.prepare([]);
const tablebases = built.setup.variants
  .filter((each) => each.lacksTablebase)
  .map(({ title }) => `the ${title} tablebase`);
const omitted = new Intl.ListFormat("en-GB").format(["Matches", "other engines", ...tablebases]);
let hasOpened = false;

/** @param {Variant} variant */
async function settleIn(variant) {
  openDatabase().then(
    (database) => database.close(),
    (error) => notify(`${error.message}. Export or share a game before you leave it`),
  );
  // A search that needs what has failed here asks again, and tells the fault.
  await searcher.prepare([`network-${variant.name}`]).catch(() => {});
  await keepForOfflineUse();
}

host.send = send;
host.publicAddress = location.href.replace(/[?#].*/, "");
host.isSite = true;
host.omissions = () =>
  html(
    "p",
    { class: "muted omissions" },
    `${omitted} need Henka on your own machine: `,
    html("a", { href: built.source, download: true }, "download it"),
    ", and see its README.",
  );
host.onOpening = (variant, opening) => {
  if (hasOpened) return;
  hasOpened = true;
  const opened = Promise.allSettled([ready, opening]);
  showLoading(variant, opened);
  opened.then(() => settleIn(variant));
};
// The view's own questions tell why.
ready.catch(() => {});
