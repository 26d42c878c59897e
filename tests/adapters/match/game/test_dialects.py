"""Games under each protocol: Henka's, Fairy-Stockfish's, and those of engines that misbehave."""

from dataclasses import replace

import pytest

from benchmarks.programs import installed
from henka.adapters.common.errors import CommandError
from henka.adapters.engines.dialects import DIALECTS
from henka.adapters.engines.supervisor import Supervisor
from henka.adapters.match.game.clock import Limit
from henka.adapters.match.game.record import FORFEITS
from henka.adapters.match.players.player import command_player
from henka.adapters.match.settings import EngineSettings, ResignRule, Rules, Timeouts
from henka.engine import VARIANTS, Board
from tests.adapters.engines.support import DECLARABLE, HENKA, mock
from tests.adapters.match.game.support import sent_to

AFTER_A_MOVE = "lnsgkgsnl/1r5b1/ppppppppp/9/9/2P6/PP1PPPPPP/1B5R1/LNSGKGSNL w - 2"


def player(name, command, protocol="xboard", limit=None, **settings):
    return command_player(EngineSettings(name, limit or Limit(depth=2), command, protocol=protocol, **settings))


@pytest.mark.parametrize("variant", VARIANTS)
def test_henka_plays_the_same_game_under_every_protocol(play, variant):
    players = [player(name, HENKA, name, Limit(nodes=300), options=(("Hash", "1"),)) for name in DIALECTS]
    board = Board(variant)
    board.push(min(board.legal_moves, key=str))
    opening, rules = (str(min(board.legal_moves, key=str)),), Rules(variant, 60)
    records = [play(each, players[index - 1], rules, board.sfen(), opening) for index, each in enumerate(players)]
    assert records[0].reason not in FORFEITS
    assert len(records[0].moves) > 4
    assert all(records[0].nodes[1:])
    assert [(record.moves, record.reason) for record in records[1:]] == [(records[0].moves, records[0].reason)] * 3


@pytest.mark.parametrize("protocol", DIALECTS)
def test_a_complaint_about_an_initstr_is_a_refusal(play, protocol):
    typo = player("henka", HENKA, protocol, init_lines=("setoption name EvalFile value typo.nnue",))
    with pytest.raises(CommandError, match=r"typo\.nnue.*--no-strict"):
        play(replace(typo, is_strict=True))


@pytest.mark.parametrize("protocol", DIALECTS)
def test_henka_declares(play, protocol):
    record = play(player("henka", HENKA, protocol), start=DECLARABLE)
    assert (record.result, record.reason) == ("1-0", "declaration")


@pytest.mark.parametrize("protocol", DIALECTS)
@pytest.mark.parametrize(
    ("fault", "limit", "reason", "detail"),
    [
        ("illegal", None, "illegal-move", "played e5e6"),
        ("no-move", None, "illegal-move", "played nothing"),
        ("crash", None, "crash", "status 3"),
        ("flood", None, "stall", "flooded"),
        ("hang", Limit(base=0.05), "time", "did not move"),
        ("claim", None, "false-declaration", ""),
        ("resign", None, "resignation", ""),
    ],
)
def test_a_fault_forfeits_for_its_own_reason(play, protocol, fault, limit, reason, detail):
    record = play(player("bad", mock(fault), protocol, limit))
    assert (record.result, record.reason, record.moves) == ("0-1", reason, [])
    assert detail in record.detail


@pytest.mark.parametrize("protocol", DIALECTS)
def test_silence_without_a_clock_is_a_stall(play, protocol):
    assert play(player("bad", mock("hang"), protocol), timeouts=Timeouts(60, 60, 0.05)).reason == "stall"


@pytest.mark.parametrize("protocol", DIALECTS)
def test_a_bound_is_no_score_and_the_last_nodes_count(play, protocol):
    record = play(player("a", mock(), protocol), rules=Rules("shogi", 4, ResignRule(1, 600)))
    assert (record.reason, record.scores[::2], record.depths[::2]) == ("max-plies", [30, 30], [5, 5])
    assert record.nodes == [9, None, 9, None]


@pytest.mark.parametrize(
    ("fault", "start", "reason", "detail"),
    [
        ("draw", None, "false-declaration", "claimed a draw"),
        ("claim", None, "false-declaration", ""),
        ("concede", None, "resignation", ""),
        ("refuse", None, "illegal-move", "refused a legal move"),
        ("refuse", AFTER_A_MOVE, "illegal-move", "refused a legal position"),
    ],
)
def test_what_only_an_xboard_engine_can_get_wrong(play, fault, start, reason, detail):
    record = play(player("good", mock()), player("bad", mock(fault)), start=start)
    assert (record.result, record.reason) == ("1-0", reason)
    assert detail in record.detail


def test_a_claim_out_of_turn_is_not_taken_for_the_next_answer(play):
    assert play(player("a", mock("late-claim"))).reason == "max-plies"


def test_an_xboard_engine_is_told_only_what_is_new(play, dialogue):
    features = "memory=1 san=1 usermove=1 ping=1 done=1"
    engine = player("x", mock("", features), limit=Limit(600, 2), options=(("Hash", "8"),), ponders=True)
    play(engine, rules=Rules("shogi", 5), moves=("7g7f", "3c3d"))
    told = [line.split()[0] if line.startswith(("time", "otim")) else line for line in sent_to("x", dialogue)]
    assert "rejected san" in told
    assert [line for line in told if not line.startswith(("accepted", "rejected", "ping"))] == [
        *["xboard", "protover 2", "memory 8", "new", "variant shogi", "force", "hard", "post"],
        *["force", "usermove c3c4", "usermove g7g6", "level 0 10:00 2", "time", "otim", "go"],
        *["time", "otim", told[-3], "result 1/2-1/2 {game over}", "force"],
    ]


@pytest.mark.parametrize(("base", "starts"), [(6000, 1), (60, 2)])
def test_an_xboard_engine_that_was_told_st_begins_anew_with_a_clock(play, dialogue, base, starts):
    for seconds in (base, 6000):
        play(player("x", mock(), limit=Limit(seconds, byoyomi=61)))
    assert sent_to("x", dialogue).count("xboard") == starts


@pytest.mark.parametrize(
    ("name", "limit", "warns"),
    [
        ("Mock", Limit(per_move=0.1), True),
        ("Mock", Limit(60, byoyomi=1.5), True),
        ("Mock", Limit(per_move=2), False),
        ("Henka", Limit(per_move=0.1), False),
    ],
)
def test_a_fraction_of_a_second_gets_a_warning_under_xboards_protocol(name, limit, warns):
    engine = player("x", mock("", f"myname={name} done=1"), limit=limit)
    with Supervisor() as supervisor:
        client = engine.start(supervisor, Rules("shogi"), Timeouts(60, 60, 60))
        client.process.close()
    assert ["whole seconds" in warning for warning in client.warnings] == [True] * warns


def test_an_xboard_engine_needs_few_features(play):
    plain = player("plain", mock("", "variants=shogi"))
    assert play(plain).reason == "max-plies"
    assert "lacks the feature setboard" in play(plain, start=AFTER_A_MOVE).detail


@pytest.mark.parametrize(
    ("features", "limit", "cause"),
    [
        ('variants="normal" done=1', None, "does not offer shogi"),
        ("done=1", Limit(nodes=5), "takes no limit on nodes"),
        ("done=0", None, "sent no feature done=1"),
    ],
)
def test_an_xboard_engine_that_cannot_play_does_not_start(play, features, limit, cause):
    timeouts = Timeouts(0.5 if features == "done=0" else 60, 60, 60)
    with pytest.raises(CommandError, match=cause):
        play(player("x", mock("", features), limit=limit), timeouts=timeouts)


def test_a_limit_on_moves_may_leave_out_the_opening(play, dialogue):
    henka, opening = player("henka", HENKA, "usi"), ("7g7f", "3c3d", "2g2f")
    record = play(henka, rules=Rules("shogi", 4, counts_opening=False), moves=opening)
    assert (record.reason, len(record.moves)) == ("max-plies", 7)
    assert [line for line in sent_to("henka", dialogue) if "MaxMoves" in line][-1].endswith(" 7")


@pytest.mark.heavy
@pytest.mark.skipif(not installed("fairy-stockfish"), reason="fairy-stockfish is not installed")
@pytest.mark.parametrize("limit", [Limit(1, 0.05, margin=60), Limit(per_move=0.05, margin=60), Limit(depth=3)], ids=str)
def test_fairy_stockfish_plays_under_xboards_protocol(play, limit):
    fairy, henka = player("fairy", (installed("fairy-stockfish"),), limit=limit), player("henka", HENKA, "usi")
    for record in (play(fairy, henka, Rules("shogi", 16)), play(henka, fairy, Rules("shogi", 16), AFTER_A_MOVE)):
        assert record.reason == "max-plies"
        assert None not in record.scores
