import json

import pytest

from henka.engine import Board
from henka.engine.records import Ending, Ply, RecordError, parse_records, read_move, split_records
from tests.engine.records.support import PGN, SHOGI, read, tree

FEN = Board("shogi").fen()
RESET = "4k3u/9/2+r6/9/9/9/9/1+B7/U3K4 b - 1 Gs"
PROMOTED = "ln1g3nl/1r1sgk1+B1/p1pp1sppp/1p2pp3/9/2PPP4/PPSG1PPPP/5S1R1/LN1GK2NL w B 20"


def test_all_of_a_pgn():
    record = read(PGN)
    assert (record.variant, record.first, record.tags) == ("bario", "山田　花子", {"Event": 'Spring "open"'})
    assert tree(record) == "7g7f 3c3d (8c8d 2g2f (2h7hR)) 2h7hR"
    assert record.plies[0] == Ply("7g7f", comment="+0.25/9", time=61, clock=1989, nags=(1,))
    assert record.plies[2] == Ply("2h7hR", comment="[%eval 0.3]", time=65_000)
    assert (record.comment, record.plies[1].nags, record.ending) == ("before", (2,), Ending("0-1"))
    assert record.plies[1].variations[0].plies[0].comment == "a remark"


@pytest.mark.parametrize(
    "text",
    [
        "7g7f 3c3d",
        "7g7f\n3c3d\n",
        "c3c4 g7g6",
        "7G7F 3C3D",
        "1. c3c4 {book} g7g6 1–0",
        "1.7g7f! 2.3c3d?",
        "7g7f, 3c3d, resign",
        "moves 7g7f 3c3d",
        "startpos 7g7f 3c3d",
        "Startpos Moves 7g7f 3c3d",
        "position startpos moves 7g7f 3c3d go btime 0 wtime 0",
        "position startpos moves 7g7f 3c3d\ngo infinite",
        "position\nstartpos moves 7g7f 3c3d timeout",
        "\ufeff  position\tstartpos moves\r\n7g7f\u00a03c3d\u200b \r\n\r\n",
        "７ｇ７ｆ　３ｃ３ｄ",
        '"startpos moves 7g7f 3c3d"',
        "# an opening, let's go\nstartpos moves 7g7f 3c3d ; a remark",
        f"position sfen {SHOGI} moves 7g7f 3c3d rep_draw",
        f"“{SHOGI.replace('-', '–')} moves 7g7f 3c3d”",
        f"Sfen: {SHOGI}\n7g7f 3c3d",
        f"position fen {FEN} moves c3c4 g7g6",
        f"{FEN} 1. c3c4 g7g6",
        ">1:position startpos moves 7g7f 3c3d",
        "\x1b[32mposition startpos moves 7g7f 3c3d\x1b[0m",
        "2024/03/09 09:05:00 [INFO] usi - sid=1: > position startpos moves 7g7f 3c3d",
        ">1:usi\n<1:usiok\n>1:position startpos\n>1:go\n<1:bestmove 7g7f\n>1:position startpos moves 7g7f 3c3d\n>1:go",
        f"https://lishogi.org/analysis/standard/{SHOGI.replace(' ', '_')}?moves=7g7f_3c3d",
        json.dumps({"start": SHOGI, "moves": ["7g7f", "3c3d"]}, indent=2),
        '[Sente "a"] [Gote "b"]\n1. P7g-7f P-3d',
        '[Handicap "Even"]\n\n[Result "*"]\nP76 P34 1-0',
        f'[Handicap "Queen"]\n[SFEN "{SHOGI}"]\n[Result "1-0"]\nP76 P34 *',
        "7g7f # no. 1\n3c3d # no. 2",
        f'[SFEN "{SHOGI.split()[0]}"]\nP76 P34 Resigns',
        '[white “a”]\n[Variant "Standard"]\n1. Pc4 g6 *',
    ],
)
def test_every_way_of_writing_a_game(text):
    record = read(text)
    assert (record.variant, record.start, record.moves) == ("shogi", SHOGI, ["7g7f", "3c3d"])


@pytest.mark.parametrize(
    "text",
    [
        f"https://lishogi.org/editor/{PROMOTED.replace(' ', '_')}?color=gote",
        f"lishogi.org/analysis/standard/{PROMOTED.replace(' ', '%20').replace('+', '%2B')}#3",
        f"https://lishogi.org/editor?sfen={PROMOTED.replace('+', '%2B').replace('/', '%2F').replace(' ', '+')}",
        f"info string sfen {PROMOTED}",
        f"9 l n . g\nHands: Sente B\nSfen: {PROMOTED}\nKey: 12AB\n",
        f"Fen: {Board('shogi', PROMOTED).fen()}\nSfen: {PROMOTED}\nKey: 12AB\n",
    ],
)
def test_a_position_inside_other_text(text):
    assert read(text, "bario").start == PROMOTED


@pytest.mark.parametrize(
    ("text", "variant"),
    [
        (RESET, "bario"),
        ("4k3u/9/9/9/9/9/9/9/U3K4 b 2p 1 2b2g", "bario"),
        ("4k4/9/9/9/9/9/9/9/4K4 b 2b2g 1 Gs 5i5h", "bario"),
        ("4k4/9/9/9/9/9/9/9/4K4 b 2b2g 5i5h", "shogi"),
        ("dk/ut/2/TU/KD w", "more10"),
        ("dk/ut/2/TU/KD w b2b3t", "more10"),
        ("Ub2-b3=T", "more10"),
        ("startpos moves 7g7f 3c3d 2h7h", "shogi"),
        ("2h7hR", "bario"),
        ("U2h-7h=R", "bario"),
    ],
)
def test_the_game_is_recognised(text, variant):
    assert {read(text, preferred).variant for preferred in ("bario", "more10", "shogi")} == {variant}


def test_a_line_that_fits_two_games_is_taken_as_the_one_before():
    assert [each.variant for each in parse_records("startpos 7g7f\nstartpos 2h7h\nstartpos 7g7f")] == [
        "bario",
        "shogi",
        "shogi",
    ]


@pytest.mark.parametrize(
    ("texts", "move"),
    [
        ("Bx2b+ B8hx2b+ Bx22+ B88x22+ Bxh8+ Bb2h8+ Bxh8=H +8822UM ２二角成", "8h2b+"),
        ("Bx2b= Bx2b Bxh8 8h2b=", "8h2b"),
        ("G6i-5h G69-58 Gde2 G6-5h", "6i5h"),
        ("P*5e P'5e P*55 P@e5 Pe5 p*5E", "P*5e"),
    ],
)
def test_western_moves(texts, move):
    board = Board("shogi", "lnsgkgsnl/1r5b1/pppppp1pp/6p2/9/2P6/PP1P1PPPP/1B5R1/LNSGKGSNL b P 3")
    assert {read_move(board, text).usi() for text in texts.split()} == {move}


@pytest.mark.parametrize(
    ("line", "start", "operations"),
    [
        (f"{FEN[:-4]} hmvc 0; fmvn 7;", f"{SHOGI[:-1]}13", {"hmvc": "0", "fmvn": "7"}),
        (f'{FEN[:-4]} bm c3c4 h3h4; id "no. #1; hard"; # remark', SHOGI, {"bm": "c3c4 h3h4", "id": "no. #1; hard"}),
        (f'"{SHOGI} ; id ""x"""', SHOGI, {"id": "x"}),
        (f"{RESET} ;D1 20 ;D2 536 ; a remark", RESET, {"D1": "20", "D2": "536"}),
        ("dk/ut/2/TU/KD w - - dm 3;", "dk/ut/2/TU/KD w - - 0 1", {"dm": "3"}),
        (f'{SHOGI} id "mate in 3 moves"; dm 3;', SHOGI, {"id": "mate in 3 moves", "dm": "3"}),
        (f'{SHOGI} c0 "from startpos"; dm 3;', SHOGI, {"c0": "from startpos", "dm": "3"}),
    ],
)
def test_epd(line, start, operations):
    record = read(line)
    assert (record.start, record.moves, record.operations) == (start, [], operations)


@pytest.mark.parametrize(
    ("line", "moves", "operations"),
    [
        ("startpos bm 7g7f;", [], {"bm": "7g7f"}),
        ("startpos D1 30; D2 900", [], {"D1": "30", "D2": "900"}),
        ('startpos moves c4 am 9c9d; id "x";', ["7g7f"], {"am": "9c9d", "id": "x"}),
        ("startpos moves 7g7f {the pv goes on} 3c3d", ["7g7f", "3c3d"], {}),
    ],
)
def test_operations_may_follow_moves(line, moves, operations):
    record = read(line, "shogi")
    assert (record.moves, record.operations) == (moves, operations)


def test_a_game_of_a_match():
    game = {"game": 3, "first": "a", "second": "b", "result": "0-1", "reason": "time", "detail": "slow"}
    game |= {"variant": "more10", "start": "startpos", "moves": ["b2b3t"], "times": [20], "clocks": [None]}
    record = read(json.dumps(game | {"started": "2025-03-04T05:06:07+00:00"}))
    assert (record.first, record.plies, record.tags) == (
        "a",
        [Ply("b2b3t", time=20)],
        {"Date": "2025.03.04", "Round": "3"},
    )
    assert record.ending == Ending("0-1", "time", comment="slow")


@pytest.mark.parametrize(
    "text",
    [
        '[Event "a"]\n1. c3c4 {1-0\n[Event "x"]} (1. a3a4 *) 1-0\n[Event "b"]\n\n1. h3h4 *\n',
        '[Event "a"]\n1. c3c4\n\n[Event "b"]\n1. h3h4',
        "1. c3c4 1-0 1. h3h4 0-1",
        "startpos moves\n7g7f\n\n# remark\nstartpos moves 2g2f",
        "position startpos moves 7g7f\ngo\nposition startpos\ngo\nposition startpos moves 2g2f",
    ],
)
def test_several_games_in_a_file(text):
    assert [record.moves for record in parse_records(text)] == [["7g7f"], ["2g2f"]]


@pytest.mark.parametrize("event", ["", '[Event "x"]\n'])
def test_a_game_of_tags_alone_keeps_its_players(event):
    games = parse_records(f'[White "a"]\n\n[White "b"]\n\n{event}[White "c"]\n\n[Black "d"]\n\n1. c3c4 *')
    assert [(game.first, game.second, game.moves) for game in games] == [
        ("a", "", []),
        ("b", "", []),
        ("c", "d", ["7g7f"]),
    ]


def test_splitting_reads_nothing_and_reading_may_stop_early():
    first, second, third = split_records("startpos 7g7f 3c3d rubbish\n\n2g2f\nstartpos", "book", join_lines=False)
    assert (first.read("shogi", plies=2).moves, third.line) == (["7g7f", "3c3d"], 4)
    with pytest.raises(RecordError, match="book, line 3: expected a position"):
        second.read()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "no position and no move"),
        ("hello", "line 1: move 1: 'hello' is not a bario move"),
        ("7g7f 3c3d\n8h2b+ 9a9e", "line 2: move 4: illegal move 9a9e"),
        ("startpos\n\nstartpos 2h7h 4a5b G-5h", "line 3: move 3: 'G-5h' is ambiguous: it may be"),
        (RESET.removesuffix(" Gs"), "piles field is missing"),
        ("dk/ut/2/TU/KX w", "unknown piece 'X'"),
        ("startpos\nlnsgkgsnl/9/9 b - 1", "line 2: a bario board has 9 ranks, not 3"),
        (f"{SHOGI} soon", "unexpected field 'soon'"),
        ("https://lishogi.org/TMH4ve5F", "the address holds no shogi position"),
        ('[Event "a"]\n[Variant "chess"] 1. e4', "line 2: the game's variant is not one of"),
        ('[Event "a"]\n\n[FEN "9/9 w"]', "line 3: a bario board has 9 ranks"),
        ('[Event "a"]\n[Site "b\n1. c3c4', "line 2: "),
        ("1. c3c4 {oh", "lacks its closing brace"),
        ("1. c3c4 (1. h3h4", "lacks its closing bracket"),
        ("1. c3c4 )", "out of place"),
        ("( 1. c3c4 )", "before any move"),
        ('{"start": 1, "moves": []}', "needs a start"),
        ('{"start": "startpos", "moves": []}, {"start": "startpos", "moves": []}', "must begin its own line"),
        ('{"start": "sta', "not whole JSON"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(RecordError) as raised:
        list(parse_records(text))
    assert message in str(raised.value)
