// @ts-check
// The site's entry. It starts Python in the server's place and draws a board, and only then loads the rest of the page.

import { html } from "../common/dom.js";
import { host } from "../common/host.js";
import { notify } from "../common/notices.js";
import { preference } from "../common/storage.js";
import { withLook } from "../games/index.js";
import { applyTheme } from "../settings.js";
import { built } from "./downloads.js";
import { showLoading } from "./loading.js";
import { keepForOfflineUse } from "./offline.js";
import { desk, searcher, send } from "./transport.js";

const { variants, defaultVariant } = built.setup;

function omissions() {
  const tablebases = variants.filter((each) => each.lacksTablebase).map(({ title }) => `the ${title} tablebase`);
  const omitted = new Intl.ListFormat("en-GB").format(["Matches", "other engines", ...tablebases]);
  const source = html("a", { href: built.source, download: true }, "download it");
  return html("p", { class: "muted omissions" }, [
    `${omitted} need Henka on your own machine: `,
    source,
    ", and see its README.",
  ]);
}

/** Resolves once the page has opened its first view. */
const loadPage = () =>
  new Promise((resolve, reject) => {
    const publicAddress = location.href.replace(/[?#].*/, "");
    Object.assign(host, { send, publicAddress, isSite: true, omissions, onOpened: resolve });
    const onerror = () => reject(new Error("a part of the page did not arrive; check the connection, and reload"));
    document.head.append(html("script", { type: "module", src: new URL("../main.js", import.meta.url), onerror }));
  });

async function checkStorage() {
  const { openDatabase } = await import("./workers/database.js");
  await openDatabase().then(
    (database) => database.close(),
    (error) => notify(`${error.message}. Export or share a game before you leave it`),
  );
}

async function start() {
  // Whatever needs what has failed to start here asks again, and tells the fault.
  const ready = desk.prepare([]).catch(() => {});
  const names = [location.hash.split("/")[1], preference("variant"), defaultVariant];
  const [description] = names.flatMap((name) => variants.filter((each) => each.name === name));
  applyTheme();
  const uncover = showLoading(await withLook(description));
  await Promise.all([ready, loadPage()]).finally(uncover);
  checkStorage();
  await searcher.prepare([`network-${preference("variant") ?? description.name}`]).catch(() => {});
  await keepForOfflineUse();
}

start().catch((error) => notify(error.message, ["Reload", () => location.reload()]));
