"""The checker accepts the proof of the start, and no damaged one."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from henka.engine import Board
from henka.engine.games.more10.tablebase import Tablebase
from henka.engine.games.more10.tablebase.core.constants import OPEN_ENTRY
from henka.engine.games.more10.tablebase.materials import Material
from tools.more10.checker.__main__ import HINTS_PATH, START_PATH
from tools.more10.checker.flaws import FlawError
from tools.more10.checker.hints import check_hints, is_endgame, read_hints
from tools.more10.checker.rules import START, after_move, canonical, mirrored, successors
from tools.more10.checker.start import check_start
from tools.more10.prover.entries import entry_of
from tools.more10.prover.hints import hints_file

CERTIFICATE = json.loads(START_PATH.read_bytes())
TO_BLACK, TO_WHITE, CYCLE = CERTIFICATE["lines"]


def run_checker(*arguments):
    """Without site-packages, Henka cannot even be imported."""
    command = [sys.executable, "-S", "-m", "tools.more10.checker", *map(str, arguments)]
    return subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)


@pytest.fixture(scope="module")
def hints():
    return read_hints(HINTS_PATH)


def needed_for(position, hints):
    """Return the hints on which one of them rests."""
    needed, pending = {}, [position]
    for name in pending:
        if name not in needed and not is_endgame(name):
            needed[name] = hints[name]
            pending += [] if is_endgame(hints[name]) else map(canonical, successors(hints[name]))
    return needed


@pytest.fixture(scope="module")
def endgame_reader(tmp_path_factory):
    table = Tablebase(tmp_path_factory.mktemp("endgames"))
    table.build(Board("more10", "uu/2/2/2/UU w"))
    return table._files.open(Material(2, 2).classes_needed()).reader


@pytest.fixture
def part(hints, endgame_reader):
    """The hints for one of Black's wrong replies, and the tablebase's word for the endgames that they meet."""
    position = after_move(after_move(START, "b2b3t", by_black=False), "b5a4", by_black=True)
    few = needed_for(canonical(position), hints)
    met = [name for reply in few.values() for name in (reply, *successors(reply)) if is_endgame(name)]
    entries = {name: entry_of(endgame_reader, name) for name in met if any(map(str.islower, name))}
    endgames = {name: entry % 2 == 1 for name, entry in entries.items() if entry != OPEN_ENTRY}
    check_hints(few, endgames)
    return few, endgames


@pytest.mark.heavy
def test_white_wins():
    done = run_checker()
    assert (done.returncode, done.stdout.splitlines()[-1], done.stderr) == (0, "White wins MORE10.", "")


@pytest.mark.heavy
def test_the_command_refuses_a_hint_that_does_not_win(hints, tmp_path):
    (tmp_path / "hints.xz").write_bytes(hints_file(hints | {START: successors(START)[0]}))
    done = run_checker("--hints", tmp_path / "hints.xz")
    assert (done.returncode, "White wins" in done.stdout) == (1, False)
    assert done.stderr.startswith("The proof is wrong: the loser escapes")


@pytest.mark.parametrize("part_name", ["knots", "hints", "start", "memory"])
@pytest.mark.parametrize(("content", "cause"), [(None, "cannot be read"), (b"{\xff", "is malformed")])
def test_the_command_refuses_a_file_that_is_no_proof(tmp_path, part_name, content, cause):
    if content:
        (tmp_path / "file").write_bytes(content)
    done = run_checker(f"--{part_name}", tmp_path / "file")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert cause in done.stderr


def test_a_missing_hint(part):
    few, endgames = part
    few.popitem()
    with pytest.raises(FlawError, match="has no hint"):
        check_hints(few, endgames)


def test_a_hint_that_is_no_move(part):
    few, endgames = part
    position = next(iter(few))
    with pytest.raises(FlawError, match="is not a move"):
        check_hints(few | {position: mirrored(few[position])}, endgames)


def test_a_hint_that_gives_the_game_away(part, endgame_reader):
    few, endgames = part
    position, blunder = next(
        (name, after)
        for name in few
        for after in successors(name)
        if not is_endgame(after)
        and any(is_endgame(each) and entry_of(endgame_reader, each) % 2 == 0 for each in successors(after))
    )
    with pytest.raises(FlawError, match="the loser escapes"):
        check_hints(few | {position: blunder}, endgames)


@pytest.mark.parametrize(("verdict", "flaw"), [(True, "escapes from .* to the endgame"), (False, "that is not won")])
def test_a_hint_that_rests_on_an_unproven_endgame(part, verdict, flaw):
    few, endgames = part
    with pytest.raises(FlawError, match=flaw):
        check_hints(few, {name: wins for name, wins in endgames.items() if wins != verdict})


def test_a_hint_for_an_endgame():
    """Its history would be unknown to the knots."""
    with pytest.raises(FlawError, match="takes no hint"):
        check_hints({"K........k": "K......k.."}, {"K......k..": False})


def test_hints_that_go_round_in_a_circle(part):
    few, endgames = part
    lost = {reply for reply in few.values() if not is_endgame(reply)}
    position, way_back = next(
        (name, after)
        for name in few
        for after in successors(name)
        if after in lost and any(name in needed_for(canonical(each), few) for each in successors(after))
    )
    with pytest.raises(FlawError, match="in a circle"):
        check_hints(few | {position: way_back}, endgames)


def test_the_argument_holds(hints):
    check_start(CERTIFICATE, hints)


@pytest.mark.parametrize(
    ("damage", "flaw"),
    [
        ({"lines": [TO_WHITE, CYCLE]}, "is not proven to win"),
        ({"lines": [TO_BLACK, CYCLE]}, "b1b3t is not proven to win alone"),
        ({"lines": [TO_BLACK, TO_WHITE]}, "b2b3t is not proven to win"),
        ({"lines": [TO_BLACK, TO_WHITE, "b2b3t a4a3d b3b2u"]}, "b2b3t is not proven to win"),
        ({"lines": [TO_BLACK, TO_WHITE, "b2b3t a4a3d b3b2d"]}, "b2b3t is not proven to win"),
        ({"lines": ["b1b3t a4a3t b2b1t", TO_WHITE, CYCLE]}, "b1b3t is not proven to win"),
        ({"lines": ["b1b3t a4a3t b2b1u", TO_WHITE, CYCLE]}, "b2b1u is not a move of White"),
        ({"lines": [f"{TO_BLACK} a3a4u", TO_WHITE, CYCLE]}, "can return from the pivot"),
        ({"winning_move": {"mover_wins_pivot": "b1b3t", "mover_loses_pivot": "b2b3t"}}, "b1b3t is not proven to win"),
        ({"winning_move": {"mover_wins_pivot": "b2b3t", "mover_loses_pivot": "b2b3t"}}, "b2b3t is not proven to win"),
        ({"after_pivot": CERTIFICATE["after_pivot"][:-1]}, "leaves the zone"),
        ({"pivot": START}, "leaves the zone"),
        ({"version": 2}, "unknown version"),
    ],
)
def test_a_damaged_argument(hints, damage, flaw):
    with pytest.raises(FlawError, match=flaw):
        check_start(CERTIFICATE | damage, hints)


@pytest.mark.parametrize(
    ("line", "flaw"),
    [("b2b3t a5a3t", "b2b3t is not proven to win \\("), ("b1b3u", "not proven to win alone")],
)
def test_a_move_off_the_lines_needs_its_hint(hints, line, flaw):
    name = START
    for ply, move in enumerate(line.split()):
        name = after_move(name, move, by_black=ply % 2)
    with pytest.raises(FlawError, match=flaw):
        check_start(CERTIFICATE, {position: reply for position, reply in hints.items() if position != canonical(name)})


@pytest.mark.parametrize("name", [START, mirrored(START), CERTIFICATE["pivot"]])
def test_hints_may_not_meet_a_position_that_has_stood(hints, name):
    with pytest.raises(FlawError, match="may have stood before"):
        check_start(CERTIFICATE, hints | {next(iter(hints)): name})
