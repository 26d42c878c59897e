"""What release 0.1.0 offered is still there. Its stored files are opened by the tests of the code that reads them."""

import inspect
import json
import pickle
import re
import subprocess
from operator import attrgetter

import pytest

import henka.engine
from tests.cases import DATA
from tests.driver import HENKA, script

RELEASE = DATA / "release-0.1.0"
SURFACE = json.loads((RELEASE / "surface.json").read_text())


def test_every_library_name_takes_its_arguments_in_the_same_order_with_the_same_defaults():
    for name, released in SURFACE["library"].items():
        member = attrgetter(name)(henka.engine)
        if released is not None:
            parameters = list(inspect.signature(member).parameters.values())
            spelled = [each.name + ("" if each.default is each.empty else f"={each.default!r}") for each in parameters]
            assert spelled[: len(released)] == released, name
            assert all("=" in added for added in spelled[len(released) :]), name


@pytest.mark.parametrize(("command", "flags"), SURFACE["flags"].items())
def test_every_flag_is_still_offered(command, flags):
    said = subprocess.run([HENKA, *command.split(), "--help"], capture_output=True, text=True, check=True).stdout
    assert set(flags) <= set(re.findall(r"--?[a-z][\w-]+", said))


def test_every_option_keeps_its_name_and_default():
    def options(lines):
        declared = (line.replace("type filename", "type string") for line in lines if "option" in line)
        return {line.partition(" var ")[0] for line in declared}

    now = [*script(["usi"], "bario"), *script(["uci"], "bario"), *script(["xboard", "protover 2"], "bario")]
    assert options((RELEASE / "greetings.txt").read_text().splitlines()) <= options(now)


def test_a_pickled_board_loads():
    board = pickle.loads((RELEASE / "board.pickle").read_bytes())
    assert (board.variant, [move.usi() for move in board.move_stack]) == ("bario", ["2h7hR"])
