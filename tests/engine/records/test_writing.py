import random
from dataclasses import replace

import pytest
from hypothesis import given, settings, strategies as st

from henka.engine import VARIANTS, Board
from henka.engine.records import FORMATS, Ending, Line, Ply, Record, encode_records, read_records, write_records
from henka.engine.records.record import forks_of, lines_of
from henka.engine.variant import get_variant
from tests.engine.records.support import FOUL_POSITION, KIF, PGN, SHOGI, random_record, read, tree, write

HANDICAPS = get_variant("shogi").handicaps
PAIRS = [(format, variant) for format, about in FORMATS.items() for variant in about.variants]
NOTED = ("kif", "ki2", "csa", "pgn")
TRICKS = [
    "} 1-0 {",
    'a"] [Result "0-1',
    "back\\slash\\",
    "a,+2726FU,%TORYO",
    "2 ８四歩(83)",
    "変化：1手",
    "まで1手で先手の勝ち",
    "[%clk 0:00:01]",
    "[%end 1-0]",
    "1.500s",
    "time: up",
    "*star",
    "position startpos",
    "summary:toryo:a win:b lose",
    "<b>(x)</b> ; # $1",
]


def game(*plies, **fields):
    return Record([Ply(ply) if isinstance(ply, str) else ply for ply in plies], variant="shogi", start=SHOGI, **fields)


def held_by(format, record):
    """Take out of a record all that the docs say a format cannot hold."""
    if format in ("usi", "csa"):
        for fork in forks_of(record):
            fork.variations = []
    for line in lines_of(record):
        for ply in line.plies:
            ply.time = None if format in ("usi", "ki2") else ply.time
            ply.comment = "" if format == "usi" else ply.comment
            if format != "pgn":
                ply.clock, ply.nags = None, ()
    return record


@pytest.mark.parametrize(("format", "variant"), PAIRS)
def test_a_format_round_trips_what_it_holds_and_warns_of_the_rest(format, variant):
    generator = random.Random(1)

    def notes():
        comment = "\n".join(generator.sample([*TRICKS, "+0.25/9", "良い手"], generator.choice([0, 0, 1, 2])))
        return {"comment": comment, "time": 1000 * generator.randrange(5000), "clock": 1234, "nags": (2, 14)}

    for seed in range(12):
        record = random_record(variant, seed, notes=notes, forks=0.2)
        text, warnings = write(record, format)
        whole = read(text, variant) == record
        assert whole == (not warnings) == (format == "pgn")
        assert read(text, variant) == held_by(format, record)
        assert write(record, format) == (text, [])


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("start", [*HANDICAPS.values(), FOUL_POSITION, "9/9/9/4+l4/4+S4/9/9/9/9 w 10Pb2n 1"])
def test_first_positions(format, start):
    record = random_record("shogi", 3, 6, start)
    assert read(write(record, format)[0]) == record


@pytest.mark.parametrize("format", NOTED)
@pytest.mark.parametrize("trick", TRICKS)
def test_names_and_comments_stay_text(format, trick):
    lines = f'{trick}\n{trick}\n[Event "x"]\n/\n+2726FU\n▲２六歩'
    ending = Ending("1-0", "time", comment=lines)
    record = game(Ply("7g7f", comment=trick), comment=lines, ending=ending, first=trick, tags={"Event": trick})
    text, warnings = write(record, format)
    assert (read(text), warnings) == (record, [])


@pytest.mark.parametrize("format", NOTED)
@settings(max_examples=60)
@given(st.lists(st.one_of(st.text(max_size=4), st.sampled_from([*TRICKS, "\n", "\r"])), max_size=5).map("".join))
def test_no_text_changes_the_game(format, text):
    ending = Ending("0-1", "resignation", comment=text)
    record = game(Ply("7g7f", comment=text), "3c3d", comment=text, ending=ending, first=text, tags={text: text})
    again = read(write(record, format)[0])
    assert (again.start, tree(again), again.second, again.ending.result) == (SHOGI, "7g7f 3c3d", "", "0-1")


@pytest.mark.parametrize("format", NOTED)
@pytest.mark.parametrize("result", ["1-0", "0-1", "1/2-1/2", "*"])
@pytest.mark.parametrize(
    "reason", ["", "resignation", "time", "illegal-move", "declaration", "repetition", "default", "crash", "no-mate"]
)
def test_an_ending_is_kept(format, result, reason):
    text, warnings = write(game("7g7f", ending=Ending(result, reason)), format)
    ending = read(text).ending
    assert (read(text).moves, ending.result, ending.comment) == (["7g7f"], result, "")
    assert ending.reason == reason or not reason
    assert bool(warnings) == ("[%move" in text)


@pytest.mark.parametrize("format", NOTED)
@pytest.mark.parametrize("comment", ["", "-0.25/9", "> a\n\n[%end 0-1]", "[%move 1c1d]\n[%end 1-0 time]"])
def test_a_last_move_by_the_loser_is_read_back_whole(format, comment):
    lost = Line([Ply("8c8d")], ending=Ending("1-0", "crash"))
    last = Ply("3c3d", comment=comment, time=1500, variations=[lost])
    record = held_by(format, game("7g7f", last, ending=Ending("1-0", "adjudication", comment=comment)))
    assert read(write(record, format)[0]) == record


@pytest.mark.parametrize("format", ["kif", "ki2", "csa"])
@pytest.mark.parametrize(
    "comment",
    ["+0.25/9", "-M4/12\nsoon", "why\n[%eval -1.50]", "[%eval #5]", "+0.00/1\n[%eval #-2,3]\nb", "* 120 -3122GI"],
)
def test_scores_are_read_back(format, comment):
    record = game(Ply("7g7f", comment=comment), Ply("3c3d", comment=comment))
    assert read(write(record, format)[0]) == record
    assert write(read(write(record, "pgn")[0]), format) == write(record, format)


@pytest.mark.parametrize(
    "comment",
    [
        "** 278 -3334FU #99",
        "*互角\n**評価値=278\n**読み筋=△３四歩",
        "**解析 0 評価値 278 読み筋",
        "*#評価値=278",
    ],
)
def test_other_programs_scores_reach_pgn(comment):
    assert "[%eval 2.78]" in write(read(f"▲７六歩\n{comment}"), "pgn")[0]


@pytest.mark.parametrize("note", ["book", "+0.25/9", "良い手"])
def test_a_score_below_a_comment_stays_within_braces(note):
    record = game(Ply("7g7f", comment=f"{note}\n[%eval 0.30]", time=61, clock=1000))
    text, _ = write(record, "pgn")
    assert f"{{{note}\n[%eval 0.30] [%emt 0:00:00.061] [%clk 0:00:01.000]}}" in text
    assert read(text) == record


@pytest.mark.parametrize(
    ("format", "time", "clock"), [("kif", 62_000, None), ("csa", 61_500, None), ("pgn", 61_500, 900)]
)
def test_times_may_be_floats_as_a_search_gives_them(format, time, clock):
    text, _ = write(game(Ply("7g7f", comment="good", time=61_500.25, clock=899.75)), format)
    assert read(text).plies == [Ply("7g7f", comment="good", time=time, clock=clock)]


@pytest.mark.parametrize("format", NOTED)
def test_perpetual_check(format):
    record = read("4k4/9/9/9/9/9/9/9/K4R3 b - 1 moves" + " 4i5i 5a4a 5i4i 4a5a" * 3)
    assert record.ending == Ending("0-1", "perpetual-check")
    assert (read(write(record, format)[0]), write(record, format)[1]) == (record, [])


@pytest.mark.parametrize("format", ["kif", "ki2", "pgn"])
def test_variations_at_the_end_and_of_the_same_move(format):
    onward = Line([Ply("2g2f")], comment="on", ending=Ending("1-0", "resignation", comment="why"))
    same = Line([Ply("7g7f"), Ply("8c8d")])
    resigned = Line(ending=Ending("1-0", "resignation"))
    ending = Ending("0-1", "checkmate", variations=[onward])
    record = game(Ply("7g7f", variations=[same]), Ply("3c3d", variations=[resigned]), ending=ending)
    assert read(write(record, format)[0]) == record


def test_tags_pass_between_formats():
    record = read(KIF)
    del record.tags["振り駒"]
    record.tags |= {"Round": "3", "EndDate": "2024.03.10", "Composer": "私"}
    for format in NOTED:
        assert read(write(record, format)[0]).tags == record.tags


def test_pgn_holds_tags_of_any_name():
    record = read(KIF)
    record.tags |= {"Result": 'a "b" \\', "HenkaTags": "no JSON"}
    text, losses = write(record, "pgn")
    assert (read(text).tags, losses) == (record.tags, [])
    assert read('[HenkaTags "[1]"] 7g7f').tags == {"HenkaTags": "[1]"}


def test_the_text_of_each_format():
    record = replace(read(KIF), tags={"Date": "2024.03.09"}, comment="", plies=read(KIF).plies[:2])
    record.plies[1] = Ply("3c3d", time=65_000, comment="受け", variations=[Line([Ply("8c8d")])])
    record.ending = Ending("0-1", "resignation")
    heading = "開始日時：2024/03/09\n手合割：平手\n先手：山田　花子\n後手：John Doe\n"
    assert write(record, "kif")[0] == (
        f"#KIF version=2.0 encoding=UTF-8\n{heading}手数----指手---------消費時間--\n"
        "   1 ７六歩(77)   ( 0:03/00:00:03)\n   2 ３四歩(33)   ( 1:05/00:01:05)+\n"
        "*受け\n   3 投了\nまで2手で後手の勝ち\n"
        "\n変化：2手\n   2 ８四歩(83)\n   3 中断\nまで2手で中断\n"
    )
    assert write(record, "csa")[0] == (
        "'CSA encoding=UTF-8\nV2.2\nN+山田　花子\nN-John Doe\n$START_TIME:2024/03/09\nPI\n+\n"
        "+7776FU\nT3\n-3334FU\nT65\n'*受け\n%TORYO\n"
    )
    assert write(record, "pgn")[0].endswith(
        "\n\n1. c3c4 {3.000s} g7g6 {受け [%emt 0:01:05.000]} ( 1... b7b6 ) {resignation} 0-1\n\n"
    )
    assert write(record, "usi")[0] == "position startpos moves 7g7f 3c3d\n"


def test_pgn_counts_moves_from_the_position():
    record = Record([Ply("a4a3t"), Ply("b2b3t")], variant="more10", start="dk/ut/2/TU/KD b - - 0 41")
    assert "\n41... a4a3t 42. b2b3t *\n" in write(record, "pgn")[0]


@pytest.mark.parametrize(
    ("suffix", "encoding"),
    [(".kif", "cp932"), (".KI2", "cp932"), (".kifu", "utf-8"), (".ki2u", "utf-8"), (".csa", "utf-8")],
)
def test_the_suffix_gives_the_encoding(tmp_path, suffix, encoding):
    path, warnings = tmp_path / f"a{suffix}", []
    write_records(path, [game("7g7f", first="髙橋☗"), game("2g2f"), game()], warn=warnings.append)
    name = "髙橋?" if encoding == "cp932" else "髙橋☗"
    assert name in path.read_bytes().decode(encoding)
    assert ("Shift_JIS" in path.read_bytes().decode(encoding)) == bool(warnings) == (encoding == "cp932")
    assert list(read_records(path)) == [game("7g7f", first=name), game("2g2f"), game()]


def test_a_failure_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.kif"
    path.write_bytes(b"old")
    with pytest.raises(ValueError, match="KIF holds only shogi, not bario"):
        write_records(path, [game("7g7f"), read(PGN)])
    with pytest.raises(ValueError, match="illegal move 7g7e"):
        write_records(path, [game("7g7e")])
    with pytest.raises(ValueError, match="names no format"):
        encode_records([], ".doc")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_a_loss_is_a_python_warning_by_default():
    with pytest.warns(UserWarning, match="USI cannot hold players"):
        encode_records([game(first="a")], ".usi")


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_record_gives_its_board(variant):
    record = random_record(variant, 1, 10)
    assert list(map(str, record.board().move_stack)) == record.moves
    assert record.board().root().sfen() == Board(variant).sfen()
