"""A record means what its writer meant: lishogi, 81Dojo, MyShogi, Shogidokoro, PyChess, XBoard, cutechess."""

import json

import pytest

from henka.engine.records import RecordError, parse_records, split_records
from tests.engine.records.support import SHOGI, read, tree

TWO_MOVES = "1 ７六歩(77)\n2 ３四歩(33)\n"
LISHOGI = "場所：https://lishogi.org/AAAAAAAA\n"
PERPETUAL = '[SFEN "4k4/9/9/9/9/9/9/9/K4R3 b - 1"]' + " 4i5i 5a4a 5i4i 4a5a" * 3
PSN = f'[Sente "a"]\n[Gote "b"]\n[SFEN "{SHOGI}"]\n1.P2g-2f   (00:03 / 00:00:03)\n2.P8c-8d   (01:00:02 / 01:00:02)\n'
LONG_VARIATION = "変化：2手\n2 ３四歩(33)\n3 ７六歩(77)\n4 ４四歩(43)"
CHECK = "1. Pc4 Pg6 2. Bg7+ Kd8"


@pytest.mark.parametrize(
    ("text", "result", "reason"),
    [
        (f"{TWO_MOVES}*時間切れにて終局", "0-1", "time"),
        (f"{TWO_MOVES}*接続切れにて終局", "0-1", "crash"),
        (f"{TWO_MOVES}*a\n*時間切れにて終局\n*b\n*", "0-1", "time"),
        (f"{TWO_MOVES}3 ７四歩(76)\n*反則手にて終局\n*b", "0-1", "illegal-move"),
        (f"{TWO_MOVES}3 ７四歩(76)\n*反則手にて終局", "0-1", "illegal-move"),
        (f"{TWO_MOVES}*時間切れにて終局\n3 中断", "*", ""),
        (f"{TWO_MOVES}*Gote resigns.", "1-0", "resignation"),
        (f"{TWO_MOVES}*The game is a draw.", "1/2-1/2", ""),
        ("+7776FU\n-3334FU\n'Gote wins by try rule.", "0-1", "try"),
        (f"{LISHOGI}{TWO_MOVES}3 反則勝ち", "0-1", "illegal-move"),
        (f"{LISHOGI}{TWO_MOVES}3 反則勝ち\nまで2手で先手の反則勝ち", "1-0", "illegal-move"),
        (f"{TWO_MOVES}3 最大手数超過 ( 0:00/00:00:01)\nまで2手で持将棋", "1/2-1/2", "max-plies"),
        (f"{TWO_MOVES}3 引分け", "1/2-1/2", ""),
        (f"{TWO_MOVES}3 勝ち宣言\nまで2手で先手の勝ち", "1-0", "declaration"),
        (f"{TWO_MOVES}3 王手連続千日手", "1-0", "perpetual-check"),
        (f"{TWO_MOVES}3  ( 0:01/00:00:01)\nまで2手で先手の反則負け", "0-1", "illegal-move"),
        (f"{TWO_MOVES}3 投了\n*[%end 1-0 time]", "0-1", "resignation"),
        ("▲７六歩 △３四歩 ▲投了\nまで2手で後手の勝ち", "0-1", "resignation"),
        ("▲７六歩 △３四歩\n△投了", "1-0", "resignation"),
        ("▲７六歩 △３四歩\n千日手", "1/2-1/2", "repetition"),
        (f"{PSN}3.Resigns (00:01 / 00:00:04)", "0-1", "resignation"),
        (f"{PSN}3.Timeup", "0-1", "time"),
        (f"{PSN}3.DeclarationWin", "1-0", "declaration"),
        (f"{PSN}3.Jishogi", "1/2-1/2", "impasse"),
        (f"{PSN}3.Interrupt", "*", ""),
    ],
)
def test_endings(text, result, reason):
    record = read(text)
    assert (len(record.plies), record.ending.result, record.ending.reason) == (2, result, reason)


def test_the_board_corrects_a_word_that_stands_for_two_endings():
    assert read(f"{PERPETUAL} Sennichite").ending.result == "0-1"
    assert read('[SFEN "4K4/GGGGSSSS1/RRBB5/9/9/9/9/9/4k4 b 2P 1"]\n1.Jishogi').ending.result == "1-0"


@pytest.mark.parametrize(
    ("text", "far_ranks", "hands"),
    [
        (f"{LISHOGI}手合割：三枚落ち", "1nsgkgsnl/9/ppppppppp", "-"),
        ("手合割：三枚落ち", "lnsgkgsn1/9/ppppppppp", "-"),
        (f"手合割：七枚落ち\n{LISHOGI}", "3gkgs2/9/ppppppppp", "-"),
        ("手合割：七枚落ち\n1 ８二銀(71)", "2sgkg3/9/ppppppppp", "-"),
        (f"{LISHOGI}手合割：九枚落ち", "4kg3/9/ppppppppp", "-"),
        ("手合割：歩三兵", "4k4/9/9", "3p"),
        ("手合割：飛車得", "lnsgkgsnl/7b1/ppppppppp", "R"),
        ("手合割：五枚得", "2sgkgsn1/9/ppppppppp", "RBN2L"),
        ("手合割：兩香得", "1nsgkgsn1/1r5b1/ppppppppp", "2L"),
        ('[Handicap "Six pieces"]', "2sgkgs2/9/ppppppppp", "-"),
        ('[Handicap "Three pieces"]', "lnsgkgsn1/9/ppppppppp", "-"),
        ('[Handicap "Rook and Lance"]', "lnsgkgsn1/7b1/ppppppppp", "-"),
        ('[Handicap "Rook+Bishop"]', "lnsgkgsnl/9/ppppppppp", "-"),
        ('[Handicap "Left Lance"]', "lnsgkgsn1/1r5b1/ppppppppp", "-"),
        ('[Handicap "right-7-piece"]', "3gkgs2/9/ppppppppp", "-"),
        ('[handicap "10"]', "4k4/9/ppppppppp", "-"),
        ('[Handicap "角落ち"]', "lnsgkgsnl/1r7/ppppppppp", "-"),
    ],
)
def test_handicaps(text, far_ranks, hands):
    assert read(text).start == f"{far_ranks}/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w {hands} 1"


@pytest.mark.parametrize(
    ("variations", "expected"),
    [
        ("変化：2手\n2 ３四歩(33)\n変化：4手\n4 ３二金(41)", "(3c3d) 2f2e 8d8e (4a3b)"),
        ("変化：2手\n2 ３四歩(33)\n変化：3手\n3 ７六歩(77)", "(3c3d) 2f2e (7g7f) 8d8e"),
        (
            f"{LONG_VARIATION}\n変化：4手\n4 ３二金(41)",
            "(3c3d 7g7f 4c4d) 2f2e 8d8e (4a3b)",
        ),
        (
            f"{LONG_VARIATION}+\n変化：4手\n4 ３二金(41)",
            "(3c3d 7g7f 4c4d (4a3b)) 2f2e 8d8e",
        ),
    ],
)
def test_variations_in_rising_order(variations, expected):
    main_line = "1 ２六歩(27)\n2 ８四歩(83)+\n3 ２五歩(26)\n4 ８五歩(84)+\n"
    assert tree(read(main_line + variations)) == f"2g2f 8c8d {expected}"


@pytest.mark.parametrize("text", ["1 ７六歩(77) *good", "1 ７六歩(77) ( 0:01/00:00:01)+ *good", "▲７六歩 *good"])
def test_a_comment_on_a_moves_own_line(text):
    assert [(ply.move, ply.comment) for ply in read(text).plies] == [("7g7f", "good")]


def test_psn():
    record = read(f"{PSN}3.Resigns (00:01 / 00:00:04)\n\nVariation:2\n2.3c3d (00:00:05 / 00:00:05)\n3.Interrupt\n")
    assert (tree(record), [ply.time for ply in record.plies]) == ("2g2f 8c8d (3c3d)", [3000, 3_602_000])
    assert read(PSN.replace("Sente", "Black").replace("Gote", "White")).first == "a"


def test_cutechess_ends_a_fen_with_the_full_move():
    board = "lnsgkgsnl/1r5b1/pppppp1pp/6p2/9/2P6/PP1PPPPPP/1B5R1/LNSGKGSNL"
    record = read(f'[FEN "{board}[-] w - 2"]\n2. Bg7+ *')
    assert (record.start, record.moves) == (f"{board} b - 3", ["8h3c+"])


def test_a_csa_time_may_end_in_a_dot():
    assert [ply.time for ply in read("+2726FU\nT4.\n-8384FU,T2.25").plies] == [4000, 2250]


@pytest.mark.parametrize(
    ("tags", "moves", "third"),
    [
        ('[Event "PyChess casual game"]', CHECK, "8h3c"),
        ('[Event "Computer Chess Game"]', CHECK, "8h3c+"),
        ('[GameDuration "00:00:01"]', CHECK, "8h3c+"),
        ("", f"{CHECK} 3. Bxh8=H", "8h3c"),
        ("", f"{CHECK} 3. Bxh8", "8h3c"),
        ("", f"{CHECK} 3. +Bxh7", "8h3c+"),
        ("", "1. c4 g6 2. Bg7+ Kd8", "8h3c+"),
        ("", "1. Pc4 Pg6 2. Bxh8+", "8h2b+"),
        ("", "1. Pc4 Pg6 2. Bg7=H+", "8h3c+"),
    ],
)
def test_plus_is_promotion_or_check_by_the_games_own_evidence(tags, moves, third):
    assert read(f'{tags}[Variant "Shogi"]\n{moves} *').moves[2] == third


@pytest.mark.parametrize(("text", "move"), [("Gb4", "7f8f"), ("Gab4", "9f8f"), ("Ga5", "9f9e"), ("Hi3", "1h1g")])
def test_g_stands_for_whatever_moves_as_a_gold(text, move):
    assert read(f'[FEN "4k4/9/9/9/9/+P1G6/9/8+B/4K4[G] w 0 1"]\n1. {text}').moves == [move]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'[Variant "shogi"]\n{CHECK}', "line 2: move 3: the \\+ of 'Bg7\\+' may be promotion or check"),
        ("手合割：七枚落ち\n1 ４二玉(51)", "line 1: the handicap '七枚落ち' has a left and a right form"),
        ("7g7f 3c3d\n2g2f 8c8d", "line 2: each line could be a game"),
        ("7g7f\n\n2g2f\n", "line 3: each line could be a game"),
        ("7g7f 3c3d # no. 1\n2g2f 8c8d ; no. 2", "line 2: each line could be a game"),
        ("7g7f {0.5} 3c3d\n{no. 2} 2g2f 8c8d", "line 2: each line could be a game"),
        ('"7g7f 3c3d"\n“2g2f 8c8d”', "line 2: each line could be a game"),
        ('[Event "a"]\n[Result "1-0"]\n1. c3c4 0-1', "line 2: the Result tag says 1-0, and the moves end in 0-1"),
        ('[Result "1-0"]\nP76 P34 Resigns', "line 1: the Result tag says 1-0, and the moves end in 0-1"),
        ('[Sente "a"]\n[Handicap "Queen"]', "line 2: the handicap 'Queen' is unknown"),
        ('[Handicap "Seven pieces"]', "line 1: the handicap 'Seven pieces' is unknown"),
        ("1. c3c4 g7g6\n1. h3h4 b7b6", "line 2: move 1 comes again"),
        ("\n1. c3c4 {open g7g6 2. h3h4 {x} b7b6", "line 2: a comment lacks its closing brace"),
    ],
)
def test_what_could_mean_two_things_is_refused(text, message):
    with pytest.raises(RecordError, match=message):
        list(parse_records(text, "shogi"))


def test_an_open_comment_spoils_only_its_own_game():
    first, second = split_records('[White "a"]\n\n1. c3c4 {open 1-0\n\n[White "b"]\n\n1. h3h4 {x { y} b7b6 0-1')
    with pytest.raises(RecordError, match="line 3: a comment lacks its closing brace"):
        first.read()
    assert (second.read().moves, second.read().plies[0].comment) == (["2g2f", "8c8d"], "x { y")


def test_a_journal_gives_its_scores():
    game = {"start": SHOGI, "moves": ["7g7f", "3c3d", "2g2f", "8c8d"], "opening_plies": 1}
    record = read(json.dumps(game | {"scores": [None, -25, 999_997, None], "depths": [None, 9, 4, None]}))
    assert [ply.comment for ply in record.plies] == ["book", "-0.25/9", "+M3/4", ""]
