"""The Universal Chess Interface, and all that USI and UGI share with it."""

import re
from collections import deque
from typing import ClassVar

from henka.adapters.common.text import excerpt
from henka.adapters.engines.game import Game
from henka.adapters.engines.replies import Reply, SearchInfo, choices
from henka.adapters.engines.scores import LARGEST_CENTIPAWNS, MATE, mate_plies, mate_score
from henka.engine import Clock, Limits, Move

from .base import Dialect, OnInfo, Ping

# Scores are read once the clock has stopped, from among so many of the last lines that hold one.
REPORTS_KEPT = 1000
_COMPLAINTS = (b"info string error", b"no such option", b"error")
_REFUSAL = b"info string error:"
_SCORE = re.compile(rb"\sscore\s+(?:(cp|mate)\s+)?([-+]?)(\d*)")
_BOUND = re.compile(rb"\s(lower|upper)bound\b")
_STRING = re.compile(rb"\sstring\s")
_DEPTH = re.compile(rb"\sdepth\s+(\d{1,6})")
_NODES = re.compile(rb"\snodes\s+(\d{1,20})")
_RANK = re.compile(rb"\smultipv\s+(\d{1,6})")
_PV = re.compile(rb"\spv\s(.*)")


class Uci(Dialect):
    name = "uci"
    title = "UCI"
    greeting = ("uci",)
    greeting_end = "uciok"
    move_word = "bestmove"
    no_move: ClassVar[tuple[str, ...]] = ("(none)", "0000")
    stop = "stop"
    board_word: ClassVar[str] = "fen"
    clock_prefixes: ClassVar[tuple[str, str]] = ("w", "b")
    score_form: ClassVar[str] = r"(?:cp|mate) [-+]?\d+"

    def __init__(self) -> None:
        super().__init__()
        self._has_author = False
        self._game: Game | None = None
        self._position = bytearray()
        self._spelled = 0  # of the game's moves
        self._reports: deque[bytes] = deque(maxlen=REPORTS_KEPT)

    def hear_greeting(self, line: str) -> bool:
        if line.startswith("id name "):
            self.id_name = line.removeprefix("id name ").strip()[:200]
        elif line.startswith("id author "):
            self._has_author = True
        elif line.split(None, 1)[:1] == ["option"]:
            self._declare(line)
        return line == self.greeting_end

    def shortcomings(self) -> list[str]:
        return [] if self._has_author else ["sent no id author"]

    def variants(self) -> list[str] | None:
        option = self._variant_option()
        return choices(self.option_types[option]) if option else None

    def select_variant(self, spelling: str) -> list[str]:
        return self.set_option(self._variant_option() or "", spelling)

    def _variant_option(self) -> str | None:
        return self.declared_name(f"{self.title}_Variant")

    def set_option(self, name: str, value: str) -> list[str]:
        if value:
            return [f"setoption name {name} value {value}"]
        is_button = self.option_types.get(name, "").startswith("button")
        return [f"setoption name {name}" if is_button else f"setoption name {name} value"]

    def ping(self) -> Ping:
        return Ping("isready", "readyok")

    def is_complaint(self, line: bytes) -> bool:
        return line.lower().startswith(_COMPLAINTS)

    def new_game(self) -> list[str]:
        return [f"{self.name}newgame"]

    def position(self, game: Game) -> list[str]:
        return [self._position_line(game).decode()]

    def _position_line(self, game: Game) -> bytes:
        """It grows by a move at a time, since spelling it anew would slow long games."""
        if game is not self._game:
            root = "startpos" if game.is_from_start else f"{self.board_word} {self.spell_board(game.root)}"
            self._game, self._position, self._spelled = game, bytearray(f"position {root}".encode()), 0
        for move in game.moves[self._spelled :]:
            self._position += f"{' ' if self._spelled else ' moves '}{self.spell_move(move)}".encode()
            self._spelled += 1
        return bytes(self._position)

    def go(self, limits: Limits, mover: int, opponent: Clock | None = None) -> list[str]:
        words = self._clock_words(limits.clock, opponent or limits.clock, mover) if limits.clock else []
        if limits.movetime is not None:
            words.append(f"movetime {max(round(limits.movetime), 1)}")
        words += [f"{name} {value}" for name, value in (("depth", limits.depth), ("nodes", limits.nodes)) if value]
        if limits.mate and not self.solves_mating_problems:
            words.append(f"mate {(limits.mate + 1) // 2}")
        words = words or ["infinite"]
        if limits.moves:
            words += ["searchmoves", *map(self.spell_move, limits.moves)]
        return [" ".join(["go", *words])]

    def _clock_words(self, own: Clock, other: Clock, mover: int) -> list[str]:
        sides = list(zip(self.clock_prefixes, (other, own) if mover else (own, other), strict=True))
        read = _prepaid_reading if self.prepays_increment and own.increment else _reading
        words = [f"{prefix}time {read(clock)}" for prefix, clock in sides]
        if own.increment:
            words += [f"{prefix}inc {round(clock.increment)}" for prefix, clock in sides]
        elif own.byoyomi or self.has_byoyomi:
            words.append(f"byoyomi {round(own.byoyomi)}")
        return [*words, f"movestogo {own.moves_to_go}"] if own.moves_to_go else words

    def whose_clock(self) -> str:
        return f"{self.clock_prefixes[0]}time is the first player's clock"

    def request(self, game: Game, limits: Limits, opponent: Clock | None = None, expected: Move | None = None) -> bytes:
        self._reports.clear()
        if expected is None:
            return self._position_line(game) + f"\n{self.go(limits, game.mover, opponent)[0]}\n".encode()
        go = self.go(limits, 1 - game.mover, opponent)[0].replace("go", "go ponder", 1)
        last = f"{' ' if game.moves else ' moves '}{self.spell_move(expected)}"
        return self._position_line(game) + f"{last}\n{go}\n".encode()

    def hear(self, line: bytes, on_info: OnInfo | None = None) -> Reply | None:
        words = line.split(None, 4)
        if words[:1] == [b"bestmove"]:
            return self._reply([word.decode(errors="replace") for word in words[1:4]])
        if words[:1] == [b"info"] and (b"score" in line or b"nodes" in line):
            self._reports.append(line)
            if on_info and (info := self.read_info(line)):
                on_info(info)
        return None

    def _reply(self, words: list[str]) -> Reply:
        infos = map(self.read_info, reversed(self._reports))
        report = next((info for info in infos if info and info.scores_the_move), None)
        counts = (_NODES.search(_STRING.split(line, 1)[0]) for line in reversed(self._reports))
        nodes = next((int(found[1]) for found in counts if found), None)
        move, ponder = "".join(words[:1]), "".join(words[2:]) if words[1:2] == ["ponder"] else None
        reports_win = not self.has_declaration and move == "0000" and report is not None and report.score == MATE - 1
        return Reply(move, ponder, report, nodes, reports_win)

    def refusal(self, line: bytes) -> str | None:
        return excerpt(line[len(_REFUSAL) :].strip()) if line.startswith(_REFUSAL) else None

    def read_info(self, line: bytes) -> SearchInfo | None:
        """Return None unless the `info` line has a score."""
        line = _STRING.split(line, 1)[0]
        if (score := self._read_score(line)) is None:
            return None
        rank, depth, nodes, pv, bound = (form.search(line) for form in (_RANK, _DEPTH, _NODES, _PV, _BOUND))
        return SearchInfo(
            int(rank[1]) if rank else 1,
            score,
            int(depth[1]) if depth else 0,
            int(nodes[1]) if nodes else 0,
            pv[1].decode(errors="replace").split() if pv else [],
            bound[1].decode() if bound else "",
        )

    def _read_score(self, line: bytes) -> int | None:
        found = _SCORE.search(line)
        if not found:
            return None
        kind, sign, digits = found.groups()
        size = min(int(digits[:12] or 0), LARGEST_CENTIPAWNS)
        if kind != b"mate":
            return (-size if sign == b"-" else size) if digits else None
        if not (sign or digits):
            return None
        # USI may give the sign alone. An unsigned `mate 0` is said by the side that is mated.
        is_losing = sign == b"-" or (not sign and not size)
        return mate_score(self._mate_plies(size, is_losing), is_losing=is_losing)

    def _mate_plies(self, distance: int, is_losing: bool) -> int:
        return mate_plies(distance, is_losing=is_losing)


def _reading(clock: Clock) -> int:
    # Many engines take a clock of 0 without byoyomi to mean that there is no limit.
    return max(round(clock.remaining), 0 if clock.byoyomi else 1)


def _prepaid_reading(clock: Clock) -> int:
    # Rounded down, so that no more is announced than is allowed.
    return max(int(clock.remaining + 1e-6) - round(clock.increment), 0)
