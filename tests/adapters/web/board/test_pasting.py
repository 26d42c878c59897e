import json
import subprocess

import pytest

from henka.adapters.web.answers import RequestError
from henka.adapters.web.board.moves import load_board
from henka.adapters.web.board.pasting import read_pasted
from henka.engine import VARIANTS, Board
from tests.adapters.web.support import HENKA, RESET_POSITION, records_of

SHOGI = Board("shogi").sfen()


def moves_of(read):
    return [note["usi"] for note in read["notes"]]


@pytest.mark.parametrize(
    "text",
    [
        "7g7f 3c3d",
        "c3c4 g7g6",
        "1. c3c4 {book} g7g6 1-0",
        "1.7g7f! 2.3c3d?",
        "7g7f, 3c3d, resign",
        "moves 7g7f 3c3d",
        "startpos 7g7f 3c3d",
        "\ufeff  position\tstartpos moves\r\n7g7f\u00a03c3d \r\n\r\n",
        '"startpos moves 7g7f 3c3d"',
        "# an opening\nstartpos moves 7g7f 3c3d ; a remark",
        f"position sfen {SHOGI} moves 7g7f 3c3d",
        f"\u201c{SHOGI.replace('-', chr(0x2013))} moves 7g7f 3c3d\u201d",
        f"Sfen: {SHOGI}\n7g7f 3c3d",
        f"position fen {Board('shogi').fen()} moves c3c4 g7g6",
        json.dumps({"start": SHOGI, "moves": ["7g7f", "3c3d"]}, indent=2),
    ],
)
def test_every_way_of_writing_a_game(text):
    read = read_pasted(text, "shogi")
    assert (read["variant"], read["start"], moves_of(read)) == ("shogi", SHOGI, ["7g7f", "3c3d"])


@pytest.mark.parametrize(
    ("text", "variant"),
    [
        (RESET_POSITION, "bario"),
        ("4k3u/9/9/9/9/9/9/9/U3K4 b 2p 1 2b2g", "bario"),
        ("dk/ut/2/TU/KD w", "more10"),
        ("b2b3t", "more10"),
        (SHOGI, "shogi"),
        ("2h7hR", "bario"),
    ],
)
def test_the_game_is_recognised(text, variant):
    assert {read_pasted(text, shown)["variant"] for shown in ("bario", "more10", "shogi")} == {variant}


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_engines_drawing_of_a_position(variant):
    move = Board(variant).legal_moves[0].usi()
    commands = f"position startpos moves {move}\nd\n"
    drawing = subprocess.run([*HENKA, "--variant", variant], input=commands, capture_output=True, text=True).stdout
    assert read_pasted(drawing, "bario")["start"] == load_board(variant, "startpos", [move]).sfen()


def test_the_files_of_a_match(match_folder):
    first = records_of(match_folder)[0]
    for name in ("games.pgn", "games.jsonl"):
        read = read_pasted((match_folder / name).read_text(), "more10")
        assert (read["variant"], read["start"], moves_of(read)) == ("bario", first["start"], first["moves"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "no position and no move"),
        ("hello", "move 1: 'hello' is not a bario move"),
        ("7g7f 3c3d 8h2b+ 9a9e", "move 4: illegal move 9a9e"),
        (RESET_POSITION.removesuffix(" Gs"), "piles field is missing"),
        ("dk/ut/2/TU/KX w", "unknown piece 'X'"),
        ('[Variant "chess"] 1. e4', "variant is not one of"),
        ('{"start": 1, "moves": []}', "needs a start"),
        ('{"start": "sta', "not whole JSON"),
    ],
)
def test_a_fault_is_named(text, cause):
    with pytest.raises(RequestError, match=cause):
        read_pasted(text, "bario")
