// @ts-check
// What an address without the secret opens, such as a shared one. A browser that has been let in before goes on in.

import { allTabs } from "./common/storage.js";

const known = allTabs.read("door")?.path;
if (known && known !== location.pathname) location.replace(known + location.hash);
else document.querySelector("main")?.removeAttribute("hidden");
