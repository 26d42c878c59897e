import pytest

from henka.engine import VARIANTS, IllegalMoveError, Side
from henka.engine.learning import action, legal_mask, planes

pytestmark = pytest.mark.heavy
checks = pytest.importorskip("pettingzoo.test", reason="the `learning` extra is not installed")
from henka.adapters.pettingzoo import env, raw_env  # noqa: E402

MATE_IN_ONE = "4k4/9/4P4/9/9/9/9/9/4K4 b G 1"


def played(moves, position=None, **arguments):
    game = env("shogi", **arguments)
    game.reset(options={"position": position})
    for move in moves.split():
        game.step(action(game.unwrapped.board, move))
    return game


def endings(game):
    found = {}
    for agent in game.agent_iter():
        observation, reward, is_terminated, is_truncated, info = game.last()
        assert not observation["action_mask"].any()
        found[agent] = reward, is_terminated, is_truncated, info.get("reason")
        game.step(None)
    return [found[agent] for agent in game.possible_agents]


# PettingZoo excuses its own board games from these by name.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent probably)")
@pytest.mark.parametrize("make", [env, raw_env])
@pytest.mark.parametrize("variant", VARIANTS)
def test_pettingzoos_own_checks_pass(variant, make):
    checks.api_test(make(variant), num_cycles=300)
    checks.seed_test(lambda: make(variant), num_cycles=50)


def test_each_agent_sees_the_board_from_its_own_side():
    game = played("7g7f", render_mode="ansi")
    board = game.unwrapped.board
    assert (game.agent_selection, game.render()) == ("player_1", str(board))
    for side, agent in zip(Side, game.agents, strict=True):
        assert (game.observe(agent)["observation"] == planes(board, side)).all()
        assert (game.observe(agent)["action_mask"] == legal_mask(board) * side).all()


def test_a_win_is_worth_one_and_a_draw_nothing():
    assert endings(played("G*5b", MATE_IN_ONE)) == [(1, True, False, "checkmate"), (-1, True, False, "checkmate")]
    assert endings(played("5i5h 5a5b 5h5i 5b5a " * 3)) == [(0, True, False, "repetition")] * 2
    assert endings(played("7g7f 3c3d", max_plies=2)) == [(0, False, True, None)] * 2


def test_a_side_that_may_declare_wins():
    game = played("5i4i", "RBGGKGGBR/2SS1SS2/9/9/9/9/9/9/4k4 w 2N2L4P 1")
    assert endings(game) == [(1, True, False, "declaration"), (-1, True, False, "declaration")]


def test_an_illegal_action_loses_or_raises():
    game = played("")
    game.step(0)
    assert [reward for reward, *_ in endings(game)] == [-1, 0]
    raw = raw_env("shogi")
    raw.reset()
    with pytest.raises(IllegalMoveError, match="illegal action 0"):
        raw.step(0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"position": f"{MATE_IN_ONE} moves G*5b"}, "over in this position, by checkmate"),
        ({"position": "9/9"}, "9 ranks"),
        ({"max_plies": -1}, "max_plies"),
        ({"render_mode": "human"}, "render mode"),
    ],
)
def test_a_wrong_argument_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        played("", **arguments)
