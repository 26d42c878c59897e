import pytest

from henka.engine import Board, InvalidPositionError
from henka.engine.records import Ending, RecordError, japanese_move, parse_records, read_move
from henka.engine.variant import get_variant
from tests.engine.records.support import CSA, FOUL_DIAGRAM, FOUL_POSITION, KI2, KIF, SHOGI, read, tree, write

CSA_FOUL_POSITION = "P-51HI21KE11OU\nP+23KI97FU58GI59OU" + "00FU" * 12 + "\n+\n"
TWO_MOVES = "1 ７六歩(77)\n2 ３四歩(33)\n"


def test_all_of_a_kif():
    record = read(KIF)
    assert (record.variant, record.start, record.first, record.second) == ("shogi", SHOGI, "山田　花子", "John Doe")
    assert record.tags == {"Date": "2024.03.09", "Time": "09:05", "Event": "春の大会", "振り駒": "歩三枚"}
    assert tree(record) == "7g7f 3c3d (8c8d 2g2f (7i6h)) 8h2b+ 3a2b (8b2b) B*4e"
    assert [ply.time for ply in record.plies] == [3000, 65_000, 10_000, 1000, 2000]
    assert (record.comment, record.plies[1].comment) == ("対局前", "一行目\n\n三行目")
    assert record.ending == Ending("1-0", "resignation", comment="早い", time=30_000)
    assert record.plies[1].variations[0].plies[1].variations[0].ending == Ending("1/2-1/2", "repetition", time=0)


def test_all_of_a_ki2():
    record = read(KI2)
    assert tree(record) == "7g7f 3c3d 8h2b+ 3a2b 4i5h (6i5h) 4a5b"
    assert (record.plies[3].comment, record.ending) == ("角換わり", Ending("0-1", "resignation"))


def test_all_of_a_csa():
    record = read(CSA)
    assert (record.first, record.second, tree(record)) == ("Hanako, Yamada", "山田　太郎", "7g7f 3c3d 8h2b+")
    assert record.tags == {"Event": "Spring: round 1", "Date": "2024.03.09", "Time": "09:05:00"}
    notes = [(ply.time, ply.comment) for ply in record.plies]
    assert notes == [(3000, "good, isn't it"), (1500, ""), (10_000, "* 120 -3122GI")]
    assert record.ending == Ending("1-0", "resignation", time=30_000)


@pytest.mark.parametrize(
    "text",
    [
        "▲７六歩△３四歩▲２二角成△同銀",
        "☗7六歩 ☖3四歩 ☗2二角成 ☖２二同銀",
        "76歩、34歩、22角成、同　銀",
        "▲７六歩(77) △３四歩(33)\n▲２二角成(88) △仝銀(31) まで4手",
        "1 ▲７六歩（77） (00:01 / 00:00:01)\n2 △３四歩(33) (0:1/)\n3 ２二馬(88)\n4 同銀(31) # 備考",
        "+7776FU,-3334FU,+8822UM,-3122GI",
    ],
)
def test_other_ways_to_write_the_moves(text):
    assert read(text, "bario").moves == ["7g7f", "3c3d", "8h2b+", "3a2b"]


def test_a_move_number_that_looks_like_the_files_of_a_diagram():
    shuffle = ["５八玉(59)", "５二玉(51)", "５九玉(58)", "５一玉(52)"] * 25
    text = "".join(f"{number} {move}\n" for number, move in enumerate([*shuffle[:97], "７四歩(73)"], 1))
    assert read(text).moves[97] == "7c7d"


@pytest.mark.parametrize(
    ("heading", "handicap"),
    [
        ("手合割：香落ち\n上手：a\n", "lance"),
        ("手合割：飛落　\n", "rook"),
        ("手合割:左七枚落ち\n", "left-7-piece"),
        ("PI82HI22KA\n-\n", "2-piece"),
    ],
)
def test_handicaps(heading, handicap):
    assert read(heading).start == get_variant("shogi").handicaps[handicap]


def test_diagrams():
    assert read(FOUL_DIAGRAM).start == read(CSA_FOUL_POSITION).start == FOUL_POSITION
    rest = FOUL_POSITION.replace("12P", "12Pr2b3g3s3n4l5p")
    assert read(FOUL_DIAGRAM.replace("なし", "残り全部")).start == rest
    assert read(CSA_FOUL_POSITION.replace("\n+\n", "\nP-00AL\n+\n")).start == rest
    assert read(f"{FOUL_DIAGRAM}△５八飛成").start == FOUL_POSITION.replace(" b ", " w ")


def test_a_diagram_in_mid_game_goes_on_with_its_numbers():
    record = read(f"{FOUL_DIAGRAM}手数＝41  ▲５八銀  まで\n後手番\n42 同　飛成(51)\n\n変化：42手\n42 ５二飛(51)\n")
    assert (record.start.split()[1:], tree(record)) == (["w", "12P", "42"], "5a5h+ (5a5b)")


@pytest.mark.parametrize(
    "moves",
    [
        "手数＝40\n▲９六歩\nまで1手",
        "手数＝40\n▲９六歩\nまで41手",
        "▲９六歩\nまで41手",
        "41 ９六歩(97)\nまで41手",
        "1 ９六歩(97)\n1 中断",
    ],
)
def test_counts_that_real_files_have(moves):
    assert read(FOUL_DIAGRAM + moves).moves == ["9g9f"]


@pytest.mark.parametrize("format", ["kif", "ki2", "csa", "pgn", "usi"])
def test_a_problem_with_pawns_that_no_game_could_have(format):
    text = "P-11OU21FU22FU29FU\nP+00KY00KI\n+\n+0013KY\n-1112OU\n"
    with pytest.raises(RecordError, match=r"line 5: move 2: .*king is left in check"):
        read(f"{text}+0014KI")
    record = read(text.replace("-1112OU", "%TSUMI").replace("00KI", "00FU").replace("+0013KY", "+0012FU\n-1112OU"))
    assert (record.start, record.moves) == ("7pk/7p1/9/9/9/9/9/9/7p1 b LP 1", ["P*1b", "1a1b"])
    again = read(write(record, format)[0])
    assert (again.start, again.moves) == (record.start, record.moves)
    with pytest.raises(InvalidPositionError):
        record.board()


@pytest.mark.parametrize(
    ("ending", "result", "reason"),
    [
        ("3 投了", "0-1", "resignation"),
        ("3 中断", "*", ""),
        ("3 切れ負け\nまで2手で時間切れにより後手の勝ち", "0-1", "time"),
        ("3 反則勝ち", "1-0", "illegal-move"),
        ("3 反則負け", "0-1", "illegal-move"),
        ("3 入玉勝ち", "1-0", "declaration"),
        ("3 持将棋", "1/2-1/2", "impasse"),
        ("3 不戦勝", "1-0", "default"),
        ("3 封じ手", "*", "adjourned"),
        ("まで2手で先手の勝ち", "1-0", ""),
        ("まで2手で先手の反則負け", "0-1", "illegal-move"),
        ("まで2手で後手の反則負け", "1-0", "illegal-move"),
        ("まで2手で後手の時間切れ負け", "1-0", "time"),
        ("3 投了\nまで3手で後手の勝ち", "0-1", "resignation"),
        ("まで1手で後手の勝ち", "0-1", "resignation"),
        ("まで2手で不詰", "*", "no-mate"),
        ("3 投了\nまで2手で先手の投了により後手の勝ち", "0-1", "resignation"),
        ("まで2手で先手の時間切れにより後手の勝ち", "0-1", "time"),
        ("まで2手で先手の反則により後手の勝ち", "0-1", "illegal-move"),
        ("まで2手で先手の反則", "0-1", "illegal-move"),
        ("3 反則\nまで2手で先手の反則", "0-1", "illegal-move"),
        ("まで2手で後手の反則", "1-0", "illegal-move"),
        ("まで2手で後手の投了", "1-0", "resignation"),
        ("まで2手で後手の入玉宣言", "0-1", "declaration"),
        ("まで2手で先手のトライ", "1-0", "try"),
        ("まで2手で先手の連続王手の千日手", "0-1", "perpetual-check"),
        ("まで３手で先手の反則負け", "0-1", "illegal-move"),
        ("%TIME_UP", "0-1", "time"),
        ("%-ILLEGAL_ACTION", "1-0", "illegal-move"),
        ("%KACHI\n%KACHI", "1-0", "declaration"),
        ("%KACHI\n'summary:illegal kachi:b win:a lose", "0-1", "false-declaration"),
        ("'summary:max_moves:a draw:b draw", "1/2-1/2", "max-plies"),
    ],
)
def test_endings(ending, result, reason):
    record = read(("N+a\nN-b\nPI\n+\n+7776FU\n-3334FU\n" if ending[0] in "%'" else TWO_MOVES) + ending)
    assert (len(record.plies), record.ending.result, record.ending.reason) == (2, result, reason)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{FOUL_DIAGRAM}1 ９五歩打\n2 反則勝ち\n", "a second pawn on the file"),
        (f"{FOUL_DIAGRAM}1 ４七銀(58)\n2 投了\n", "the king is left in check"),
        (f"{FOUL_DIAGRAM}▲３一歩", "could never move again"),
        (f"{FOUL_DIAGRAM}▲５五角\nまで1手で後手の反則勝ち", "has no 角"),
        (f"{CSA_FOUL_POSITION}+0012FU,T3\n%ILLEGAL_MOVE", "mate by a dropped pawn"),
        (f"{CSA_FOUL_POSITION}+9795FU\n%+ILLEGAL_ACTION", "illegal move 9g9e"),
    ],
)
def test_a_game_that_ends_in_a_foul_loads_up_to_it(text, cause):
    record = read(text)
    assert (record.moves, record.ending.result, record.ending.reason) == ([], "0-1", "illegal-move")
    assert cause in record.ending.comment


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{TWO_MOVES}3 ７四歩(76)\n4 投了", "line 3: move 3: illegal move 7f7d"),
        (f"{TWO_MOVES}3 ２六金(27)", "line 3: move 3: illegal move '２六金(27)': Sente has no 金 on ２七"),
        (f"{TWO_MOVES}3 ２六象(27)", "line 3: '２六象(27)' is not a move"),
        (f"{TWO_MOVES}5 ２六歩(27)", "line 3: move 5 stands where move 3 should"),
        ("手合割：香落ち\n1 ３四歩(33)\n2 ７六歩(77)\n1 ８四歩(83)", "line 4: move 1: "),
        (f"{TWO_MOVES}77 投了", "line 3: move 77 stands where move 3 should"),
        (f"{TWO_MOVES}まで76手で後手の勝ち", "line 3: the summary ends at move 76, and the moves at 2"),
        ("▲７六歩 △３四歩 まで４手で中断", "line 1: the summary ends at move 4, and the moves at 2"),
        (f"{TWO_MOVES}3 ２六歩(27) (soon/)", "line 3: 'soon' is not a time"),
        (f"{TWO_MOVES}なにか", "line 3: 'なにか' is no move, comment or header"),
        (f"{TWO_MOVES}3 投了\n4 ２六歩(27)", "line 4: a move follows the end"),
        (f"{TWO_MOVES}\n変化：9手\n", "line 4: a variation begins at move 9"),
        (f"{FOUL_DIAGRAM}1 ９五歩打\n2 ５二飛(51)", "line 15: move 1: illegal move '９五歩打': a second pawn"),
        ("▲５八金", "line 1: '▲５八金' is ambiguous: it may come from"),
        ("▲７六歩 ▲２六歩", "line 1: move 2: '▲２六歩' is out of turn"),
        ("▲同歩", "同 names no square"),
        ("\n手合割：百枚落ち\n1 ７六歩(77)", "line 2: the handicap '百枚落ち' is unknown"),
        (FOUL_DIAGRAM.replace("v桂", "v象"), "line 4: unknown piece 'v象'"),
        (FOUL_DIAGRAM.replace(" 銀", ""), "line 11: rank 8 of the diagram has 8 squares"),
        (FOUL_DIAGRAM.replace("十二", "十八"), "line 4: too many pawns"),
        (FOUL_DIAGRAM.replace("歩十二", "玉"), "line 14: '玉' is no piece that can be in hand"),
        (FOUL_DIAGRAM[: FOUL_DIAGRAM.index("| 歩")], "line 4: the diagram has 6 ranks"),
        ("PI\n+\n+7776FU\n+2726FU", "line 4: move 2: '+2726FU' is out of turn"),
        ("PI\n+\n+7776XX", "line 3: '+7776XX' is not a move"),
        ("PI\n+\n%NOTHING", "line 3: '%NOTHING' is no ending"),
        ("V2\nPI55HI\n+", "line 2: the start has no HI on 55"),
        ("PI\n+\n/\nV2\nhello", "line 5: 'hello' is no statement of CSA"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(RecordError) as raised:
        list(parse_records(text, source="a.kif"))
    assert str(raised.value).startswith("a.kif, line ")
    assert message in str(raised.value)


@pytest.mark.parametrize(
    "text",
    [
        KIF,
        KI2,
        CSA,
        CSA + "/\n",
        FOUL_DIAGRAM,
        f"作者：私\n{FOUL_DIAGRAM}",
        TWO_MOVES,
        f"{TWO_MOVES}3 投了\nまで2手",
        f"{TWO_MOVES}変化：1手\n*a\n{TWO_MOVES}",
    ],
)
def test_several_games_in_a_file(text):
    games = list(parse_records(f"{text}\n{text}\n{text}"))
    assert games == [read(text)] * 3


def test_a_header_after_the_moves_begins_no_game():
    assert read(f"{TWO_MOVES}3 投了\n終了日時：2024/03/09\n").tags == {"EndDate": "2024.03.09"}


@pytest.mark.parametrize(
    ("position", "spellings"),
    [
        ("9/9/9/9/9/9/9/5G3/3G5 b - 1", {"6i5h": "▲５八金上", "4h5h": "▲５八金寄"}),
        ("9/9/9/9/9/9/9/9/3GGG3 b G 1", {"6i5h": "▲５八金左", "5i5h": "▲５八金直", "G*5h": "▲５八金打"}),
        ("3ggg3/9/9/9/9/9/9/9/9 w g 1", {"6a5b": "△５二金右", "4a5b": "△５二金左", "G*5e": "△５五金"}),
        (
            "9/9/9/9/9/9/3S1S3/9/3S1S3 b - 1",
            {"6g5h": "▲５八銀左引", "4g5h": "▲５八銀右引", "6i5h": "▲５八銀左上", "4i5h": "▲５八銀右上"},
        ),
        ("9/9/9/9/9/9/9/9/3+R+R4 b - 1", {"6i5h": "▲５八龍左", "5i5h": "▲５八龍右"}),
        ("9/9/9/9/3N1N3/9/9/9/9 b - 1", {"6e5c": "▲５三桂左不成", "4e5c+": "▲５三桂右成"}),
        ("4r4/9/9/9/9/9/9/4G1G2/4K4 b - 1", {"3h4h": "▲４八金右"}),  # the pinned gold counts
    ],
)
def test_japanese_notation_tells_pieces_apart(position, spellings):
    board = Board("shogi", position)
    assert {move: japanese_move(board, move) for move in spellings} == spellings
    assert [read_move(board, text).usi() for text in spellings.values()] == list(spellings)


def test_a_pinned_piece_may_be_left_out_of_account():
    board = Board("shogi", "4r4/9/9/9/9/9/9/4G1G2/4K4 b G 1")
    for text, move in {"４八金": "3h4h", "６八金": "G*6h"}.items():
        assert read_move(board, text).usi() == move
        kif = write(read(board.sfen()), "ki2")[0].replace("まで0手で中断", text)
        assert read(kif).moves == [move]


def test_japanese_notation_knows_the_last_move_and_only_shogi():
    board = read("7g7f 3c3d 8h2b+").board()
    assert (japanese_move(board, "3a2b"), read_move(board, "同飛").usi()) == ("△同　銀", "8b2b")
    with pytest.raises(ValueError, match="not bario"):
        japanese_move(Board("bario"), "7g7f")
