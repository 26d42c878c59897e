from contextlib import closing

import pytest

from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.match.openings.book import Opening
from henka.adapters.match.settings import Rules, Timeouts
from henka.adapters.match.tournament.engine_pool import EnginePool, Task
from henka.engine import Board
from tests.adapters.match.game.support import engine

SHOGI = Rules("shogi", max_plies=6)
PATIENT = Timeouts(60, 60, 60)


@pytest.fixture
def dialogue():
    return []


@pytest.fixture
def play(dialogue):
    with Supervisor() as supervisor, closing(EnginePool(supervisor, dialogue.append)) as pool:

        def play(first, second=None, rules=SHOGI, start=None, moves=(), timeouts=PATIENT):
            opening = Opening(Board(rules.variant, start).sfen(), moves)
            return pool.play(Task(1, (first, second or engine("good")), opening, 1, rules, timeouts))

        yield play
