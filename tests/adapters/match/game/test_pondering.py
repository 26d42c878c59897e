import pytest

from henka.adapters.match.game.clock import Limit
from henka.adapters.match.settings import Rules, Timeouts
from tests.adapters.match.game.support import engine, sent_to

GAME = "7g7f,3c3d,2g2f,8c8d,2f2e,8d8e"
HIT_THEN_MISS = "-,3c3d,-,4c4d,-,8d8e"


def ponderer(guess=HIT_THEN_MISS, limit=None, **behaviour):
    return engine("a", limit, ponders=True, script=GAME, guess=guess, **behaviour)


def opponent(**behaviour):
    return engine("b", script=GAME, **behaviour)


def test_a_hit_and_a_miss(play, dialogue):
    record = play(ponderer(), opponent(guess=GAME))
    assert (record.moves, record.ponder_hits, record.ponder_misses) == (GAME.split(","), [1, 0], [1, 0])
    assert sent_to("a", dialogue) == [
        *["usi", "setoption name USI_Variant value shogi", "setoption name USI_Ponder value true", "isready"],
        *["usinewgame", "isready", "position startpos", "go depth 1"],
        *["position startpos moves 7g7f 3c3d", "go ponder depth 1", "ponderhit"],
        *["position startpos moves 7g7f 3c3d 2g2f 4c4d", "go ponder depth 1", "stop"],
        *["position startpos moves 7g7f 3c3d 2g2f 8c8d", "go depth 1"],
        "gameover draw",  # the last guess would end the game, so it is not pondered
    ]
    assert not any("ponder" in line for line in sent_to("b", dialogue))


def test_only_the_time_after_a_hit_or_a_new_go_is_charged(play, dialogue):
    first = ponderer(limit=Limit(base=60, increment=2), protocol="uci", pondering="slow", delay=0.05)
    record = play(first, opponent(delay=1), Rules("shogi", 5))
    assert all(50 <= time < 1000 for time in record.times[::2])
    assert record.clocks[4] == pytest.approx(66_000 - sum(record.times[::2]), abs=3)
    told = [line.split() for line in sent_to("a", dialogue) if line.startswith("go")]
    clocks = [int(words[words.index("wtime") + 1]) for words in told]
    assert clocks == [60_000, record.clocks[0], record.clocks[2], record.clocks[2]]
    assert "position startpos moves c3c4 g7g6" in sent_to("a", dialogue)


def test_the_clock_runs_from_a_hit(play):
    record = play(ponderer(limit=Limit(base=1.9), delay=1), opponent())
    assert (record.result, record.reason, record.ponder_hits) == ("0-1", "time", [1, 0])


@pytest.mark.parametrize("guess", ["-,5e5d,-,win", "-,,-,"])
def test_a_senseless_guess_is_not_pondered(play, guess):
    record = play(ponderer(guess), opponent())
    assert (record.reason, record.ponder_hits, record.ponder_misses) == ("max-plies", [0, 0], [0, 0])


def test_a_move_given_too_early_is_used_on_a_hit_and_dropped_on_a_miss(play):
    assert play(ponderer(pondering="early"), opponent()).moves == GAME.split(",")


def test_a_pondering_engine_is_heard_while_its_opponent_thinks(play, dialogue):
    play(ponderer(pondering="talk"), opponent(delay=1.5), Rules("shogi", 3))
    talk = "".join(dialogue)
    assert talk.index("info string done") < talk.index("b > bestmove")


@pytest.mark.parametrize(
    ("how", "guess", "reason"), [("exit", "-,3c3d", "crash"), ("exit", "-,4c4d", "crash"), ("deaf", "-,4c4d", "stall")]
)
def test_a_fault_while_pondering_is_the_ponderers(play, how, guess, reason):
    record = play(ponderer(guess, pondering=how), opponent(delay=0.1), timeouts=Timeouts(60, 2, 60))
    assert (record.result, record.reason, len(record.moves)) == ("0-1", reason, 2)


def test_pondering_is_stopped_before_the_next_game(play, dialogue):
    for _ in range(2):
        record = play(ponderer(), engine("quitter", say="resign"))
        assert (record.result, record.moves) == ("1-0", ["7g7f"])
    assert sent_to("a", dialogue)[-2:] == ["stop", "gameover win"]
    assert sent_to("a", dialogue).count("usi") == 1
