"""Runs a blocking job in a thread, and sends what it reports as lines of JSON for as long as the page listens."""

import asyncio
import contextlib
import json
import threading
from collections.abc import AsyncIterator

from starlette.requests import Request
from starlette.responses import StreamingResponse

from ..answers import Job, Json, RequestError

_PULSE_SECONDS = 0.2


def stream(request: Request, job: Job, closing: threading.Event) -> StreamingResponse:
    """The last line is `{"done": true}` or `{"error": ...}`, so the page can tell an end from a broken connection."""
    loop = asyncio.get_running_loop()
    reports: asyncio.Queue[Json] = asyncio.Queue()
    unwanted = threading.Event()

    def emit(report: Json) -> None:
        with contextlib.suppress(RuntimeError):  # the server has stopped
            loop.call_soon_threadsafe(reports.put_nowait, report)

    def work() -> None:
        last: Json = {"error": "the search failed; the terminal of `henka play` shows why"}
        try:
            job(emit, unwanted.is_set)
            last = {"done": True}
        except RequestError as error:
            last = {"error": str(error)}
        finally:
            emit(last)

    async def lines() -> AsyncIterator[str]:
        threading.Thread(target=work, daemon=True).start()
        try:
            while not (closing.is_set() or await request.is_disconnected()):
                try:
                    async with asyncio.timeout(_PULSE_SECONDS):
                        report = await reports.get()
                except TimeoutError:
                    continue
                yield json.dumps(report) + "\n"
                if "done" in report or "error" in report:
                    return
        finally:
            unwanted.set()

    return StreamingResponse(lines(), media_type="application/x-ndjson")
