"""Times the page in headless Chromium: from a click to the frame that shows its move, and the opening of a large match.

python -m benchmarks.web_speed
"""

import contextlib
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks.programs import required

GAMES = 10_000
OPENINGS_TIMED = 5
GAMES_CLICKED = 2
# A task that is queued from an animation frame runs once that frame is drawn.
STOPWATCH = """
window.timings = [];
let released;
let shown = "0";
addEventListener("pointerup", (event) => (released = event.timeStamp), true);
new MutationObserver(([{ target }]) => {
  if (target.dataset.ply === shown) return; // the end of a game draws its position again
  shown = target.dataset.ply;
  requestAnimationFrame(() => setTimeout(() => timings.push(performance.now() - released)));
}).observe(document.querySelector(".stage"), { attributeFilter: ["data-ply"] });
"""


@contextlib.contextmanager
def serving(*arguments: str) -> Iterator[str]:
    command = [required("henka"), "play", "--no-browser", "--port", "0", *arguments]
    with (
        tempfile.TemporaryDirectory() as data,  # or the games would join the user's own
        subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env=os.environ | {"XDG_DATA_HOME": data},
        ) as server,
    ):
        assert server.stdout
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def shortened(record: dict[str, Any], plies: int) -> dict[str, Any]:
    length = len(record["moves"])
    by_ply = [name for name, value in record.items() if isinstance(value, list) and len(value) == length]
    return record | {name: record[name][: length - plies] for name in by_ply}


def make_folder(folder: Path) -> list[dict[str, Any]]:
    """Play 20 Bario games with clocks, and repeat them up to the full number."""
    flags = ["--games", "20", "--each", "tc=600+1", "depth=4", "--seed", "1", "--sprt", "elo0=0", "elo1=5"]
    subprocess.run([required("henka"), "match", *flags, "--out", str(folder)], check=True, capture_output=True)
    journal = folder / "games.jsonl"
    records = sorted(map(json.loads, journal.read_text().splitlines()), key=lambda record: record["game"])
    with journal.open("w") as file:
        for index in range(GAMES):
            copy, place = divmod(index, len(records))
            # A match leaves out a pair that repeats another, so each copy's two games end at plies of their own.
            game = shortened(records[place], divmod(copy, 25)[place % 2])
            print(json.dumps(game | {"game": index + 1}, separators=(",", ":")), file=file)
    print(f"{GAMES:,} games, {journal.stat().st_size / 1e6:.0f} MB")
    return records


def time_opening(page: Page, folder: Path) -> tuple[float, float]:
    """Return the seconds from the command to the list of games, and those of them after the address was printed."""
    launched = time.perf_counter()
    with serving(str(folder)) as address:
        printed = time.perf_counter()
        page.goto(address, wait_until="commit")
        page.wait_for_function("() => document.querySelector('.games tbody tr')")
        shown = time.perf_counter()
        assert f"{GAMES:,} games" in page.locator(".pager").inner_text()
        assert page.locator(".card.warning").is_hidden()
    return shown - launched, shown - printed


def time_moves(page: Page, record: dict[str, Any]) -> list[float]:
    game = {
        "variant": "bario",
        "kind": "game",
        "start": record["start"],
        "players": ["Sente", "Gote"],
        "levels": [0, 0],
    }
    bookmark = json.dumps({"format": 1, "draft": game | {"nodes": [], "end": 0}})
    page.add_init_script(f"sessionStorage['henka.bookmark.play.bario'] ??= {json.dumps(bookmark)}")
    with serving("--variant", "bario") as address:
        page.goto(address)
        page.locator(".stage[data-ply]").wait_for()
        page.evaluate(STOPWATCH)
        for ply, move in enumerate(record["moves"], 1):
            page.locator(f'[data-place="{"*" + move[0] if move[1] == "*" else move[:2]}"]').click()
            page.locator(f'[data-place="{move[2:4]}"]').click()
            if page.locator(".chooser").count():
                page.locator(f'[data-move="{move}"]').click()
            page.wait_for_function(f"() => timings.length === {ply}")
        return page.evaluate("timings")


def spread(figures: Sequence[float], style: str) -> str:
    return f"median {statistics.median(figures):{style}}, worst {max(figures):{style}}"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch) / "match"
        records = make_folder(folder)
        browser = playwright.chromium.launch(executable_path=required("chromium"))

        def fresh_page() -> Page:
            return browser.new_page(viewport={"width": 1366, "height": 768})

        openings, moves = [], []
        for _ in range(OPENINGS_TIMED):
            with fresh_page() as page:
                openings.append(time_opening(page, folder))
        for record in records[: 2 * GAMES_CLICKED : 2]:
            with fresh_page() as page:
                moves += time_moves(page, record)
    for name, seconds in zip(("command", "address"), zip(*openings, strict=True), strict=True):
        print(f"From the {name} to the list of games: {spread(seconds, '.2f')} s")
    print(f"From a click to its move, {len(moves)} moves: {spread(moves, '.0f')} ms")


if __name__ == "__main__":
    main()
