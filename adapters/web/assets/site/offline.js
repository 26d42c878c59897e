// @ts-check
// Has the service worker keep the site, and tells of a new release.

import { inform } from "../common/notices.js";

// The browser looks for a release by itself, and may find it while the page still loads.
const replaced = new Promise((resolve) => {
  if (navigator.serviceWorker?.controller) navigator.serviceWorker.addEventListener("controllerchange", resolve);
});

export async function keepForOfflineUse() {
  replaced.then(() => inform("a new release of Henka is ready", ["Reload", () => location.reload()]));
  try {
    await (await navigator.serviceWorker.register("service-worker.js", { updateViaCache: "none" })).update();
  } catch {
    // There is none over plain HTTP, and nothing to update from while offline. The page needs neither.
  }
}
