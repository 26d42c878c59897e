import base64
import gzip
import json
import subprocess

import pytest

from henka.adapters.web.answers import RequestError
from henka.adapters.web.board.moves import load_board
from henka.adapters.web.board.variants import describe_variant
from henka.adapters.web.library.exchange import export, read_file, read_text
from henka.engine import VARIANTS, Board
from henka.engine.records import FORMATS
from tests.adapters.web.support import HENKA, RESET_POSITION, game_of, records_of

SHOGI = Board("shogi").sfen()


def read_pasted(text, variant, index=None):
    return read_text(text, variant, index)["game"]


def moves_of(read):
    return [node["usi"] for node in read["nodes"][: read["end"]]]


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
        "12:00:01.234 >1: position startpos moves 7g7f 3c3d",
        "position startpos moves 7g7f 3c3d\ngo btime 1000 wtime 1000",
        "position startpos moves 7g7f 3c3d go infinite",
        "position startpos moves 7g7f 3c3d timeout",
        "position startpos moves 7g7f 3c3d rep_draw",
        "▲７六歩 △３四歩",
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
        read = read_pasted((match_folder / name).read_text(), "more10", index=0)
        assert (read["variant"], read["start"], moves_of(read)) == ("bario", first["start"], first["moves"])


def test_a_lishogi_address():
    position = "4k4/9/4P4/9/9/9/9/9/4K4 b G 1"
    assert read_pasted(f"https://lishogi.org/analysis/{position.replace(' ', '_')}", "bario")["start"] == position


def test_several_games_are_offered_to_choose_from(match_folder):
    answer = read_file((match_folder / "games.pgn").read_bytes(), "shogi", None)
    listed = [(heading["players"][0], heading["plies"]) for heading in answer["headings"]]
    assert sorted(listed) == sorted((game["first"], len(game["moves"])) for game in records_of(match_folder))


@pytest.mark.parametrize(
    ("variant", "format"), [(variant, name) for name in FORMATS for variant in FORMATS[name].variants]
)
def test_what_is_downloaded_can_be_opened(variant, format):
    moves = {"bario": "2h7hR 3c3d", "more10": "b2b3t a4a3d", "shogi": "7g7f 3c3d"}[variant]
    file = export({"game": game_of(variant, moves, players=["先手/..", "b"], date="2026-03-04"), "format": format})
    assert file["name"] == f"2026-03-04-{variant}-先手-b.{format}"
    assert "Henka" not in file["text"]
    game = read_file(base64.b64decode(file["base64"]), variant, None)["game"]
    assert (game["variant"], game["kind"], moves_of(game)) == (variant, "record", moves.split())


def test_a_name_that_shift_jis_lacks_can_be_exported_as_the_advice_says():
    game = game_of("shogi", "7g7f", players=["森雞二", "b"])
    [loss] = export({"game": game, "format": "kif"})["losses"]
    file = export({"game": game, "format": "kifu"})
    assert ".kifu" in loss
    assert "kifu" in describe_variant("shogi")["formats"]
    assert (file["losses"], file["name"][-5:]) == ([], ".kifu")
    assert read_file(base64.b64decode(file["base64"]), "shogi", None)["game"]["players"][0] == "森雞二"


def test_a_compressed_file_is_read_up_to_the_pages_limit():
    assert moves_of(read_file(gzip.compress(b"7g7f"), "shogi", None)["game"]) == ["7g7f"]
    with pytest.raises(RequestError, match="may have 1 MB"):
        read_file(gzip.compress(b"7g7f" + b" " * 2**20), "shogi", None)


def test_what_cannot_be_kept_is_told_on_opening():
    [note] = read_text(f"{Board('shogi').fen().rpartition(' 0 1')[0]} bm c3c4;", "shogi", None)["notes"]
    assert note == "games are kept as PGN, and PGN cannot hold EPD operations"


def test_a_format_tells_what_it_cannot_hold():
    assert "variations" in "".join(export({"game": game_of("shogi", "7g7f", "2g2f"), "format": "csa"})["losses"])
    with pytest.raises(RequestError, match="KIF holds only shogi"):
        export({"game": game_of("bario", "7g7f"), "format": "kif"})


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
