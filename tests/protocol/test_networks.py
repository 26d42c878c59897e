import os

import pytest

from tests.cases import known_positions
from tests.driver import best_moves, errors, field, script, starting
from tests.networks import random_network


def evaluations(lines):
    return starting("Evaluation", lines)


@pytest.fixture
def network(tmp_path):
    path = tmp_path / "my réseau 1.nnue"
    path.write_bytes(random_network("shogi"))
    return path


def test_the_options_choose_the_evaluation(network):
    position = f"position sfen {known_positions('shogi')[1]}"
    steps = [f"EvalFile value {network}", "UseNNUE value false", "UseNNUE value true", "EvalFile value <empty>"]
    lines = script([position, "eval", *(f"setoption name {step}\neval" for step in steps)])
    shipped, other, by_hand, other_again, shipped_again = evaluations(lines)
    assert len({shipped, other, by_hand}) == 3
    assert (other_again, shipped_again, errors(lines)) == (other, shipped, [])


def test_a_damaged_file_is_named_and_changes_nothing(network):
    network.write_bytes(network.read_bytes()[:-2])
    lines = script(["eval", f"setoption name EvalFile value {network}", "eval", "go depth 3"])
    assert errors(lines) == [f"info string error: {network} is damaged: its checksum does not match"]
    assert len(set(evaluations(lines))) == len(best_moves(lines)) == 1


@pytest.mark.parametrize("order", [1, -1])
def test_a_network_of_another_game_is_named_and_not_used(network, order):
    steps = ["setoption name USI_Variant value bario", f"setoption name EvalFile value {network}"][::order]
    lines = script([*steps, "eval"])
    assert errors(lines) == [f"info string error: {network} is a network for shogi, so it is not used in bario"]
    assert evaluations(lines) == evaluations(script(["eval"], "bario"))


@pytest.mark.parametrize(("largest", "output"), [(60, 60), (32_767, 60), (600, 32_767)])
def test_every_build_gives_the_same_numbers_for_any_weights(network, largest, output):
    network.write_bytes(random_network("bario", width=128, largest=largest, largest_output=output))
    commands = [f"setoption name EvalFile value {network}"]
    commands += [f"position fen {position}\neval\ngo nodes 500" for position in known_positions("bario")[:25]]

    def numbers(build):
        lines = script(commands, "bario", {**os.environ, "HENKA_BUILD": build})
        assert errors(lines) == []
        return evaluations(lines), best_moves(lines), [field(line, "nodes") for line in starting("info depth", lines)]

    assert numbers("plain") == numbers("fastest")
