"""Measures the folder of `make site` in headless Chromium, from a plain file server, against the native build.

python -m benchmarks.web_site
"""

import argparse
import json
import statistics
import tempfile
from collections.abc import Callable
from typing import Any

from playwright.sync_api import BrowserContext, Page, sync_playwright

from benchmarks.programs import required
from benchmarks.web_speed import spread
from henka.engine import VARIANTS, Board
from tests.adapters.web.browser.conftest import THRIFT
from tests.adapters.web.browser.static_site import BUILT, Site, hosting

# A task that is queued from an animation frame runs once that frame is drawn.
STOPWATCH = """
window.moments = {};
const signs = { drawn: ".loading:has(.piece) progress", playable: "body:not(:has(.loading)) .movable" };
new MutationObserver(() => {
  for (const [name, selector] of Object.entries(signs))
    if (!(name in moments) && document.querySelector(selector)) {
      moments[name] = null;
      requestAnimationFrame(() => setTimeout(() => (moments[name] = performance.now() / 1000)));
    }
}).observe(document, { childList: true, subtree: true, attributes: true });
"""
BENCH = """
import json, sys
from henka.engine import SearchControl
from henka.engine.facade import bench_searches

def bench(variant):
    control = SearchControl()
    if sys.platform == "emscripten":  # it pays for being stoppable, as the page's searches do
        from js import isUnwanted
        sys.on_core_pulse = isUnwanted
        control.stop_after(1e9)
    found = [each for _, each in bench_searches(variant, None, control)]
    return json.dumps([sum(each.nodes for each in found), sum(each.time for each in found)])
"""
# The site's own Python, in a worker that runs whatever it is sent.
START_PYTHON = """async (variants) => {
  const site = new URL(".", document.querySelector("script[src$='start.js']").src);
  const { fetchPacks } = await import(`${site}downloads.js`);
  const { RUNTIME } = await import(`${site}python.js`);
  const script = `
    import { install, startPyodide } from "${site}workers/runtime.js";
    import { watch } from "${site}workers/leash.js";
    self.isUnwanted = watch("${URL.createObjectURL(new Blob())}");
    let pyodide;
    onunhandledrejection = ({ reason }) => reportError(reason);
    onmessage = async ({ data: { files, code } }) => {
      await install((pyodide ??= await startPyodide(files)), files);
      postMessage(pyodide.runPython(code));
    };`;
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), { type: "module" });
  const files = await fetchPacks([...RUNTIME, ...variants.map((variant) => `network-${variant}`)]);
  window.runPython = (code) => new Promise((resolve, reject) => {
    worker.onerror = ({ message }) => reject(new Error(message));
    worker.onmessage = ({ data }) => resolve(data);
    worker.postMessage({ files, code });
  });
}"""


def visit(context: BrowserContext, site: Site, variant: str) -> tuple[Page, dict[str, float]]:
    page = context.new_page()
    page.add_init_script(STOPWATCH)
    page.goto(f"{site.url}#play/{variant}", wait_until="commit")
    page.wait_for_function("() => moments.drawn && moments.playable", polling=250)
    return page, page.evaluate("moments")


def bytes_to_first_reply(context: BrowserContext, site: Site, variant: str) -> int:
    site.sent.clear()
    page, _ = visit(context, site, variant)
    move = Board(variant).legal_moves[0].usi()
    for place in (move[:2], move[2:4]):
        page.locator(f'[data-place="{place}"]').click()
    if page.locator(".chooser").count():
        page.locator(f'[data-move="{move}"]').click()
    page.locator('.stage[data-ply="2"]').wait_for()
    return sum(size for _, size in site.sent)


def compare_speed(page: Page, rounds: int) -> None:
    native: dict[str, Any] = {}
    exec(BENCH, native)
    page.evaluate(START_PYTHON, list(VARIANTS))
    page.evaluate("code => runPython(code)", BENCH)
    for variant in VARIANTS:
        ours, theirs = [], []
        for _ in range(rounds + 1):  # the first round lets the browser optimise
            ours.append(json.loads(page.evaluate("code => runPython(code)", f"bench({variant!r})")))
            theirs.append(json.loads(native["bench"](variant)))
        ratios = [native_time / time for (_, time), (_, native_time) in zip(ours, theirs, strict=True)]
        signatures = sorted({nodes for nodes, _ in ours + theirs})
        print(
            f"{variant}: {statistics.median(ratios[1:]):.2f} of the native speed ({min(ratios[1:]):.2f} to "
            f"{max(ratios[1:]):.2f}; at first {ratios[0]:.2f}); signatures "
            f"{'equal' if len(signatures) == 1 else 'DIFFER'}: {signatures}"
        )


def measure_visits(open_profile: Callable[..., BrowserContext], site: Site, rounds: int) -> None:
    first, later = [], []
    for variant in VARIANTS:
        with open_profile(service_workers="block") as context:  # which would go on to fetch the other games' files
            print(f"{variant}: {bytes_to_first_reply(context, site, variant) / 1e6:.1f} MB up to Henka's first reply")
    print(
        f"All that is kept for offline use: {sum(path.stat().st_size for path in BUILT.glob('*/**/*.*')) / 1e6:.1f} MB"
    )
    for _ in range(rounds):
        with open_profile() as context:
            context.pages[0].wait_for_timeout(2000)  # the browser's own start is not the page's
            page, moments = visit(context, site, "bario")
            first.append(moments)
            page.wait_for_function("() => navigator.serviceWorker.controller", polling=250)
            page.close()
            later.append(visit(context, site, "bario")[1])
    for name, visits in (("A first visit", first), ("From the cache", later)):
        for moment in ("drawn", "playable"):
            print(f"{name}, {moment}: {spread([each[moment] for each in visits], '.2f')} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--only", choices=("visits", "speed"))
    arguments = parser.parse_args()
    if not BUILT.exists():
        parser.error("run `make site` first")
    with hosting() as site, sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:

        def open_profile(**options: Any) -> BrowserContext:  # noqa: ANN401
            return playwright.chromium.launch_persistent_context(
                tempfile.mkdtemp(dir=scratch), executable_path=required("chromium"), args=THRIFT, **options
            )

        if arguments.only != "speed":
            measure_visits(open_profile, site, arguments.rounds)
        if arguments.only != "visits":
            with open_profile(service_workers="block", bypass_csp=True) as context:
                compare_speed(visit(context, site, "bario")[0], arguments.rounds)


if __name__ == "__main__":
    main()
