"""The handshake, the options, what lies between games, and the end."""

import re
from time import perf_counter
from typing import NamedTuple

from henka.adapters.check.findings import Absence, Doubt, Failure
from henka.adapters.check.probe import Probe
from henka.adapters.common.text import excerpt
from henka.adapters.engines.dialects import Dialect
from henka.adapters.engines.errors import EngineFaultError
from henka.engine import Limits
from henka.protocol.options import option_key

_OPTION = re.compile(r"option name (.+?) type (\S+)(.*)")
_FIELD = re.compile(r" (default|min|max|var)(?= |$)")


class _Option(NamedTuple):
    name: str
    kind: str
    default: str


def _read_option(dialect: Dialect, line: str) -> _Option:
    def fault(cause: str) -> Failure:
        return Failure(f"{cause}: {excerpt(line)}")

    if not (found := _OPTION.fullmatch(line)):
        raise fault("an option needs a name and a type")
    name, kind, rest = found.groups()
    if kind not in dialect.option_kinds:
        raise fault(f"{dialect.title} has no such type of option")
    parts = _FIELD.split(rest)[1:]
    fields = [(key, value.strip()) for key, value in zip(parts[::2], parts[1::2], strict=True)]
    default = dict(fields).get("default", "")
    if kind == "check" and default not in ("true", "false"):
        raise fault("a check's default is true or false")
    if kind == "combo" and ("var", default) not in fields:
        raise fault("a combo's default is one of its var")
    if kind == "spin":
        try:
            least, value, most = (int(dict(fields)[key]) for key in ("min", "default", "max"))
        except (KeyError, ValueError):
            raise fault("a spin has whole numbers as default, min and max") from None
        if not least <= value <= most:
            raise fault("a spin's default lies from min to max")
    return _Option(name, kind, default)


def _declared(probe: Probe) -> list[_Option]:
    return [_read_option(probe.dialect, line) for line in probe.dialect.declarations]


def handshake(probe: Probe) -> None:
    if not probe.client.id_name and not probe.dialect.keeps_game:
        raise Failure(f"sent no id name before {probe.dialect.greeting_end}")
    names = [option.name for option in _declared(probe)]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise Failure(f"declares the option {excerpt(twice)} twice")
    if doubts := [*probe.client.warnings, *probe.dialect.shortcomings()]:
        raise Doubt("; ".join(doubts))


def new_game(probe: Probe) -> None:
    probe.send(*probe.dialect.new_game())
    probe.settle("sent {move} before any go")
    probe.is_in_game = True


def game_over(probe: Probe) -> None:
    for winner in (0, 1, None):
        probe.send(*probe.dialect.game_over(0, winner))
        probe.settle("answered the game's result with {move}, though it was not searching")
        new_game(probe)
    probe.search(probe.level[0])


def unknown_command(probe: Probe) -> None:
    probe.send("xyzzy", "xyzzy 1 2")
    probe.settle("answered an unknown command with {move}")
    probe.search(probe.level[0])


def spacing(probe: Probe) -> None:
    """The protocols allow all this, but few managers send it."""
    for form, what in (("\n{}", "a blank line"), ("{}\r", "CRLF"), (" \t{} ", "extra spaces")):
        if not (ping := probe.dialect.ping()):
            raise Absence("takes no ping")
        try:
            probe.send(form.format(ping.command))
            if not probe.listen(probe.patience, ping.answer):
                raise Doubt(f"sent no {ping.answer} after {what}")
        except EngineFaultError as fault:
            raise Doubt(f"{fault.detail} after {what}") from None


def options(probe: Probe) -> None:
    """GUIs send every option, changed or not. Those that may name a file, and the user's own, are left alone."""
    kept = {option_key(name) for name, _ in probe.client.settings.options} | {option_key("UCI_Variant")}
    try:
        declared = _declared(probe)
    except Failure:
        declared = []  # the handshake has reported it
    for option in declared:
        if option.kind in ("check", "spin", "combo") and option_key(option.name) not in kept:
            probe.client.set_option(option.name, option.default)
    if complaints := probe.client.synchronize():
        raise Failure(f"refused an option's own default: {complaints[0]}")
    new_game(probe)
    probe.search(probe.level[0])


def quit_idle(probe: Probe) -> None:
    process, deadline = probe.client.process, perf_counter() + probe.patience
    probe.send("quit")
    while True:
        was_alive = process.alive
        try:
            process.read_line(deadline)
        except EngineFaultError as fault:
            if fault.reason != "crash":
                raise
            # Its output closes a little before its status is known.
            if not was_alive:
                if fault.detail != "exited with status 0":
                    raise Doubt(f"{fault.detail} after quit") from None
                return
        if was_alive and process.alive and perf_counter() > deadline:
            raise Failure(f"was still running {probe.patience:g} s after quit")


def quit_searching(probe: Probe) -> None:
    probe.go(probe.level[0], Limits())
    probe.listen(probe.movetime / 10)
    quit_idle(probe)
