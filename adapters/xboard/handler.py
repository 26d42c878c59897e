"""XBoard's commands. Unlike a UCI engine, this one keeps the game, moves on its own turn and announces the result."""

from collections.abc import Callable
from functools import partial

from henka.engine import VARIANTS, Analysis, IllegalMoveError, InvalidMoveError, Limits, Side
from henka.engine.notation import MOVE_SHAPE
from henka.engine.text import quoted
from henka.engine.version import full_name
from henka.protocol.dialects.uci import plies_to_moves
from henka.protocol.handler import TOO_LONG
from henka.protocol.options import options_of, set_option
from henka.protocol.scheduler import Ticket
from henka.protocol.session import Session
from henka.protocol.streams import Line
from henka.protocol.tools import describe

from . import boards
from .controls import TimeControl
from .options import option_features
from .wording import harmless

_IGNORED = {
    *("xboard", "accepted", "rejected", "random", "computer", "name", "rating", "ics", "otim", "hard", "easy", "draw"),
    *("hint", "bk", "hover", "nps", "egtpath", "white", "black", "."),
}
_ABANDON_THINKING = {"force", "new", "result", "setboard", "undo", "remove"}
_MATE_BASE = 100_000
_FEATURES = "setboard=1 usermove=1 ping=1 playother=1 highlight=1 analyze=1 memory=1 smp=1 debug=1"
_REFUSED_FEATURES = "colors=0 draw=0 nps=0 sigint=0 sigterm=0"


class XboardHandler:
    declares = False

    def __init__(self, session: Session) -> None:
        self._session = session
        self._scheduler = session.scheduler
        self._say = session.output.say
        self._time = TimeControl()
        self._engine_side: Side | None = Side.SECOND
        self._posts = False
        self._is_analysing = False
        self._lifted = ""
        # Whether the last command read leaves the engine analysing. Only the reader's thread uses it.
        self._will_analyse = False
        # These need no idle engine, so they leave an analysis running.
        self._asides: dict[str, Callable[[str], None]] = {
            "protover": self._declare_features,
            "level": self._level,
            "st": self._time.set_seconds_per_move,
            "sd": self._time.set_depth,
            "time": self._time.set_centiseconds_left,
            "post": lambda _: setattr(self, "_posts", True),
            "nopost": lambda _: setattr(self, "_posts", False),
            "lift": self._lift,
            "put": self._put,
        }
        # After each of these, the engine thinks if it is its turn, or resumes its analysis.
        self._changes: dict[str, Callable[[str], None]] = {
            "new": self._new,
            "variant": self._variant,
            "setboard": lambda fen: session.set_position(boards.position_from_xboard(session.variant, fen), []),
            "usermove": self._user_move,
            "undo": lambda _: session.take_back(1),
            "remove": lambda _: session.take_back(2),
            "force": lambda _: self._take_side(None),
            "result": lambda _: self._take_side(None),
            "go": self._go,
            "playother": lambda _: self._take_side(session.board.turn.opponent),
            "analyze": lambda _: self._set_analysing(True),
            "exit": lambda _: self._set_analysing(False),
            "memory": partial(set_option, session, "Hash"),
            "cores": partial(set_option, session, "Threads"),
            "option": lambda text: set_option(session, *text.partition("=")[::2]),
            "d": lambda _: self._say(describe(session)),
        }

    def command_of(self, line: Line) -> tuple[str, str]:
        command, text = [*line.text.split(maxsplit=1), "", ""][:2]
        return ("usermove", command) if MOVE_SHAPE.fullmatch(command) else (command, text)

    def read(self, line: Line) -> None:
        command, text = self.command_of(line)
        if line.is_too_long:
            self._aside(command, partial(_refuse, TOO_LONG))
            if command == "setboard":
                self._scheduler.submit(self._session.forget_position)
        elif command == "?":
            if not self._will_analyse:
                self._scheduler.latest_ticket().stop()
        elif command == "ping":
            # The answer follows a move that is being thought about, but does not end an analysis.
            self._scheduler.submit(partial(self._pong, text), needs_idle=not self._will_analyse)
        elif command in self._asides:
            self._aside(line.text, partial(self._asides[command], text))
        elif command in self._changes:
            self._read_change(command, text, line.text)
        elif command not in _IGNORED:
            self._aside(line.text, partial(_refuse, "unknown command"))

    def error_line(self, cause: str) -> str:
        return harmless(f"Error ({cause}): search")

    def news_line(self, news: str) -> str:
        return harmless(f"# {news}")

    def _aside(self, line: str, action: Callable[[], None]) -> None:
        def run() -> None:
            self._attempt(line, action)

        self._scheduler.submit(run, needs_idle=False)

    def _attempt(self, line: str, action: Callable[[], None]) -> bool:
        try:
            action()
        except (IllegalMoveError, InvalidMoveError):
            self._session.refuse(f"Illegal move: {quoted(line.split()[-1])[1:-1]}")
        except ValueError as fault:
            self._session.refuse(harmless(f"Error ({fault}): {quoted(line)[1:-1]}"))
        else:
            return True
        return False

    def _read_change(self, command: str, text: str, line: str) -> None:
        if command in _ABANDON_THINKING:
            self._scheduler.cancel_jobs()
        if command in ("analyze", "exit", "go"):
            self._will_analyse = command == "analyze"
        ticket = Ticket(infinite=self._will_analyse)

        def change() -> None:
            is_done = self._attempt(line, partial(self._changes[command], text))
            if not self._session.has_position():
                return
            if self._is_analysing:
                self._scheduler.start_job(ticket, partial(self._analyse, ticket))
            elif is_done and command in ("go", "usermove"):
                self._take_turn(ticket)

        self._scheduler.submit_job(ticket, change)

    def _take_turn(self, ticket: Ticket) -> None:
        board = self._session.board
        if not self._announce_result() and self._engine_side == board.turn:
            limits = self._time.limits(len(board.move_stack))
            self._scheduler.start_job(ticket, partial(self._think, limits, ticket))

    def _declare_features(self, _: str) -> None:
        # XBoard starts with the first variant of the list.
        variants = ",".join(sorted(VARIANTS, key=lambda variant: variant != self._session.variant))
        self._say(f'feature myname="{full_name()}" variants="{variants}" {_FEATURES} {_REFUSED_FEATURES}')
        for feature in option_features(options_of(self._session)):
            self._say(feature)
        self._say("feature done=1")

    def _pong(self, text: str) -> None:
        self._session.get_ready()
        self._say(f"pong {text}")

    def _level(self, text: str) -> None:
        self._time.set_level(text, len(self._session.board.move_stack) if self._session.has_position() else 0)

    def _new(self, _: str) -> None:
        self._session.set_position("startpos", [])
        self._session.engine.clear()
        self._time.new_game()
        self._engine_side = Side.SECOND

    def _variant(self, name: str) -> None:
        set_option(self._session, "Variant", name)
        for line in boards.setup_lines(self._session.variant):
            self._say(line)

    def _take_side(self, side: Side | None) -> None:
        self._engine_side = side

    def _go(self, _: str) -> None:
        self._is_analysing = False
        self._engine_side = self._session.board.turn

    def _set_analysing(self, is_analysing: bool) -> None:
        self._is_analysing = is_analysing
        self._engine_side = None

    def _user_move(self, move: str) -> None:
        if not move:
            raise ValueError("the move is missing")
        if not self._session.has_position():
            raise IllegalMoveError
        self._session.play(move.removesuffix("="))

    def _lift(self, square: str) -> None:
        self._lifted = square
        self._say(f"highlight {boards.highlight(self._session.board, square)}")

    def _put(self, square: str) -> None:
        if types := boards.choices(self._session.board, self._lifted, square):
            self._say(f"choice {types}")

    def _announce_result(self) -> bool:
        outcome = self._session.outcome()
        if outcome:
            self._say(f"{outcome.result()} {{{outcome.reason}}}")
        return outcome is not None

    def _think(self, limits: Limits, ticket: Ticket) -> None:
        best = self._session.search(limits, self._post, ticket.control)
        if ticket.is_cancelled:
            return
        if self._session.would_resign(best):
            self._say("resign")
        elif move := best.move:
            self._session.play(move.uci())
            self._say(f"move {move.uci()}")
            self._announce_result()

    def _analyse(self, ticket: Ticket) -> None:
        self._session.search(Limits(), self._post, ticket.control, is_analysis=True)

    def _post(self, analysis: Analysis) -> None:
        if not (self._posts or self._is_analysing):
            return
        score = analysis.score.cp
        if analysis.score.mate is not None:
            score = plies_to_moves(analysis.score.mate) + (_MATE_BASE if analysis.score.mate > 0 else -_MATE_BASE)
        line = " ".join(move.uci() for move in analysis.pv) + (" !" if analysis.is_lower_bound else "")
        self._say(f"{analysis.depth} {score} {int(analysis.time / 10)} {analysis.nodes} {line}")


def _refuse(cause: str) -> None:
    raise ValueError(cause)
