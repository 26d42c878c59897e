"""What the page may ask of `henka play` alone: other engines, a match and the tablebase."""

import threading
from functools import partial

from henka.engine import Board, Limits
from henka.engine.variant import get_variant

from ..answers import Job, Json, RequestError
from ..api import Api
from ..library.store import Store
from ..matches import WatchedMatch
from ..questions import board_of, field, variant_of
from ..thinking.engines import EnginePool, Henka
from ..thinking.guest import Guest
from ..thinking.reviews import Reviews
from ..thinking.search import Run
from ..thinking.tablebase import Tablebases


class ServerApi(Api):
    def __init__(
        self, engines: EnginePool[Henka], guest: Guest | None, variant: str | None, match: WatchedMatch | None
    ) -> None:
        super().__init__(Store(), engines.run)
        self.closing = threading.Event()
        self._guest = guest
        self._variant = variant
        self._match = match
        tablebases = Tablebases(self.closing)
        self._reviews = Reviews(tablebases)
        self._questions |= {
            "values": lambda asked: tablebases[variant_of(asked)].values(board_of(asked)),
            "build": lambda asked: tablebases[variant_of(asked)].start_build(),
            "match": lambda _: self._watched().overview(),
            "games": self._games,
            "game": lambda asked: self._watched().game(field(asked, "game", int)),
        }

    def setup(self) -> Json:
        guest = self._guest and {"name": self._guest.name, "variants": self._guest.variants}
        return super().setup() | {"variant": self._variant, "hasMatch": bool(self._match), "guest": guest}

    def _watched(self) -> WatchedMatch:
        if self._match is None:
            raise RequestError("no match is open: start `henka play DIR` with a match folder", 404)
        return self._match

    def _games(self, asked: Json) -> Json:
        result, reason = field(asked, "result", str), field(asked, "reason", str)
        return self._watched().games(result, reason, field(asked, "page", int))

    def _guest_for(self, asked: Json) -> Guest:
        variant = get_variant(variant_of(asked))
        if not self._guest:
            raise RequestError("the other engine is not here: start `henka play` with --engine", 404)
        if variant.name not in self._guest.variants:
            raise RequestError(f"{self._guest.name} does not play {variant.title}")
        return self._guest

    def _chosen_guest(self, asked: Json) -> Guest | None:
        return self._guest_for(asked) if field(asked, "guest", bool, False) else None

    def _review(self, game: Board, asked: Json) -> Job:
        return partial(self._reviews.run, game, self._chosen_guest(asked))

    def _guest_player(self, asked: Json, usual: Limits) -> tuple[Run, Limits]:
        guest = self._guest_for(asked)
        if (player := field(asked, "player", str)) != guest.name:  # or the record would name the wrong player
            raise RequestError(f"this game is against {player}, but --engine is {guest.name}; its name= sets that")
        return guest.engines.run, guest.limits if any(guest.limits) else usual

    def _analyst(self, asked: Json) -> Run:
        guest = self._chosen_guest(asked)
        return guest.engines.run if guest else self._run
