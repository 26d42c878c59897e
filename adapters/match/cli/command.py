"""`henka match`."""

import contextlib
import json
import sys
from collections.abc import Callable
from dataclasses import replace

from henka.adapters.common.errors import CommandError, describe_os_error
from henka.adapters.common.interruption import Interrupted, Interruption
from henka.adapters.common.progress import write_lines
from henka.adapters.common.system import allow_open_files
from henka.adapters.match.match import Match, RepeatingError
from henka.adapters.match.output.display import MatchDisplay
from henka.adapters.match.settings import OutputFile, Settings
from henka.engine.system import usable_cores

from .flags import read_command_line

# A thread that hears a move waits this long at most for another to yield, and the wait is on the engine's clock.
THREAD_SWITCH_INTERVAL = 0.0005


def main(argv: list[str]) -> int:
    try:
        settings = read_command_line(argv)
    except CommandError as error:  # the folder that was to supply them is damaged
        write_lines(sys.stderr, [f"henka match: {error}"])
        return 1
    return run(settings)


def run(
    settings: Settings,
    open_match: Callable[[Settings, MatchDisplay, Interruption, contextlib.ExitStack], Match] = Match,
    command: str = "henka match",
) -> int:
    """Play a match, print its report and return the exit status."""
    display = MatchDisplay(settings)
    for note in settings.notes:
        display.say(f"note: {note}")
    _prepare_process(settings, display)
    match = None
    status, message, is_resumable = 0, "", True
    try:
        with Interruption() as interruption, contextlib.ExitStack() as cleanup:
            cleanup.callback(display.close)
            if settings.directory and not settings.directory.samefile("."):
                settings = _with_absolute_paths(settings)
                cleanup.enter_context(contextlib.chdir(str(settings.directory)))
            match = open_match(settings, display, interruption, cleanup)
            match.play()
    except Interrupted as signal:
        status, message = 128 + signal.number, f"stopped by {signal}"
    except CommandError as error:
        status, message, is_resumable = 1, str(error), not isinstance(error, RepeatingError)
    except OSError as error:
        status, message = 1, describe_os_error(error)
    except MemoryError:
        status, message = 1, "out of memory; lower --concurrency"
    if match and (match.standings.games or not status):
        write_lines(sys.stderr if settings.prints_json else sys.stdout, match.report())
    if match and settings.prints_json:
        write_lines(sys.stdout, [json.dumps(match.summary("stopped" if status else "finished"), allow_nan=False)])
    if status:
        resumable = f"The finished games are kept in {settings.out}; the same command resumes."
        write_lines(
            sys.stderr, [f"{command}: {message}", *([resumable] if match and settings.out and is_resumable else [])]
        )
    return status


def _with_absolute_paths(settings: Settings) -> Settings:
    def placed(file: OutputFile | None) -> OutputFile | None:
        return file and replace(file, path=file.path.absolute())

    out, book = settings.out, settings.openings.file
    return replace(
        settings,
        out=out and out.absolute(),
        openings=replace(settings.openings, file=book and book.absolute()),
        log=placed(settings.log),
        pgn=placed(settings.pgn),
        epd=placed(settings.epd),
    )


def _prepare_process(settings: Settings, display: MatchDisplay) -> None:
    sys.setswitchinterval(THREAD_SWITCH_INTERVAL)
    if settings.scheduler is not None:
        return
    games = settings.concurrency or 1
    cores = usable_cores()
    ponders = any(engine.ponders for engine in settings.engines)
    is_timed = any(engine.limit.has_clock or engine.limit.per_move for engine in settings.engines)
    if is_timed and games * (1 + ponders) > cores:
        load = f"{games} games at a time{', with pondering,' if ponders else ''} on {cores} cores"
        display.say(f"warning: {load} will cost the engines time on their clocks")
    # Each game may leave a process of every engine waiting, with three pipes.
    allow_open_files(100 + 4 * games * len(settings.engines))
