import gzip
import io
import json
import random

import pytest

from henka.engine import Board
from henka.engine.records import (
    FORMATS,
    RecordError,
    builder,
    loading,
    parse_records,
    read_records,
    reading,
    split_records,
)
from henka.engine.records.composed import ComposedBoard
from henka.engine.records.movement import SQUARES
from tests.engine.records.support import FOUL_DIAGRAM, SAMPLES, SHOGI, random_record, read, tree, write

SEEDS = [
    *SAMPLES.values(),
    f"{FOUL_DIAGRAM}手数＝4 △５一飛 まで\n▲９六歩 △５二飛 ▲９五歩打\nまで7手で後手の反則勝ち",
    "P1 *  *  *  *  *  *  * -FU-OU\n"
    + "".join(f"P{rank}{' * ' * 7}-FU * \n" for rank in range(2, 10))
    + "P+00KY\nP-00AL\n+\n+0013KY",
    f'position sfen {SHOGI} moves 7g7f P-3d resign\ndk/ut/2/TU/KD w - - bm b2b3t; id "x";',
    f"https://lishogi.org/analysis/{SHOGI.replace(' ', '_')}?moves=7g7f",
    json.dumps(
        {"variant": "shogi", "start": SHOGI, "moves": ["7g7f"], "result": "1-0", "reason": "time", "times": [1]}
    ),
]


def mutated(generator):
    text = generator.choice(SEEDS)
    for _ in range(generator.randint(1, 3)):
        other = generator.choice([text, *SEEDS])
        at, source = generator.randrange(len(text) + 1), generator.randrange(len(other) + 1)
        sizes = [0, 0, 1, 1, 2, 5, 30]
        insert = generator.choice(
            [other[source : source + generator.choice(sizes)], generator.choice("\0\n ²０09%(){}\\")]
        )
        text = text[:at] + insert + text[at + generator.choice(sizes) :]
    return text


def check_mutation(text):
    """Tell whether the text was read. It must be refused properly, or give games that every format can take."""
    try:
        records = list(parse_records(text))
    except RecordError as error:
        assert str(error).isprintable()
        assert 1 <= (error.line or 1) <= text.count("\n") + 1
        return False
    for record in records:
        for format in (name for name, about in FORMATS.items() if record.variant in about.variants):
            again = read(write(record, format)[0], record.variant)
            assert (again.start.split()[:3], again.moves) == (record.start.split()[:3], record.moves)
    return True


def test_fuzzing():
    generator = random.Random(0)
    verdicts = [check_mutation(mutated(generator)) for _ in range(2000)]
    assert 200 < sum(verdicts) < 1800


@pytest.mark.parametrize("format", SAMPLES)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("cp932"),
        lambda text: text.replace("\n", "\r").encode("euc_jp"),
        lambda text: text.replace("\n", " \t\n\n  ").encode("utf-8-sig"),
        lambda text: text.rstrip().encode("utf-16"),
        lambda text: text.encode("cp932") + b"\x1a",
    ],
)
@pytest.mark.filterwarnings("ignore:.*read as")
def test_files_read_as_people_save_them(tmp_path, format, save):
    path = tmp_path / "game.txt"
    path.write_bytes(save(SAMPLES[format]))
    assert list(read_records(path)) == [read(SAMPLES[format])]


@pytest.mark.parametrize(
    ("text", "encoding", "notes"),
    [
        ('[Sente "Gómez"]\n1.P7g-7f', "cp1252", 1),
        ('[Sente "Müller"]\n1.P7g-7f', "cp1252", 1),
        ('[White "森"]\n1. c3c4 *', "cp932", 1),
        ("'CSA encoding=SHIFT_JIS\nN+ﾎﾞﾅﾝｻﾞ\nPI\n+\n", "cp932", 0),
        ("'encoding=Shift_JIS\nN+ﾎﾞﾅﾝｻﾞ\nPI\n+\n", "cp932", 0),
        ("#KIF version=2.0 encoding=Shift_JIS\n先手：森\n", "utf-8", 0),  # an editor leaves the declaration as it was
    ],
)
def test_a_short_name_is_decoded(text, encoding, notes):
    heard = []
    assert loading.read_stream(io.BytesIO(text.encode(encoding)), "a", warn=heard.append) == text
    assert len(heard) == notes


@pytest.mark.parametrize("tag", ["White", "Sente"])
@pytest.mark.parametrize("name", ["渡辺明", "林", "加藤"])
def test_a_name_in_shift_jis_is_never_garbled_in_silence(tag, name):
    text, heard = f'[{tag} "{name}"]\n[Black "b"]\n\n1. c3c4 *', []
    decoded = loading.read_stream(io.BytesIO(text.encode("cp932")), "a", warn=heard.append)
    assert decoded == text or "--encoding" in heard[0]


def test_a_file_that_is_no_text(tmp_path):
    path = tmp_path / "game.kif"
    path.write_bytes(b"\x81\x00\xff" * 99)
    with pytest.raises(RecordError, match=r"game\.kif: it is not text"):
        read_records(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(b"startpos moves 7g7f")[:-9], "compressed file is damaged"),
        (b"1. c3c4 1-0\n" + bytes(99) + b'\n[Event "b"]\n1. h3h4 *', "line 2: the file is damaged"),
    ],
    ids=["gzip", "nul"],
)
def test_a_damaged_file(tmp_path, content, cause):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(RecordError, match=cause):
        read_records(tmp_path / "a")


def nested_pgn(depth):
    return "c3c4" + " (c3c4" * depth + ")" * depth


def nested_ki2(depth):
    moves = ["▲５八玉", "△５二玉", "▲５九玉", "△５一玉"] * depth
    return moves[0] + "".join(f"\n変化：{ply + 1}手\n{moves[ply]}{moves[ply + 1]}" for ply in range(depth))


@pytest.mark.parametrize("nested", [nested_pgn, nested_ki2])
def test_the_depth_of_variations(nested):
    deepest = read(nested(builder.MAX_DEPTH))
    assert tree(deepest).endswith(")" * builder.MAX_DEPTH)
    assert [tree(read(write(deepest, format)[0])).count("(") for format in ("kif", "pgn")] == [builder.MAX_DEPTH] * 2
    with pytest.raises(RecordError, match="nested 100 deep"):
        read(nested(builder.MAX_DEPTH + 1))


def test_the_size_of_a_game(monkeypatch):
    with pytest.raises(RecordError, match="at most 20000 plies"):
        read("startpos" + " 5i5h 5a5b 5h5i 5b5a" * 5001)
    with pytest.raises(RecordError, match="at most 20000 plies"):
        read("▲５八玉△５二玉▲５九玉△５一玉" * 5000 + "▲５八玉")
    with pytest.raises(RecordError, match="line 1: a game may have 8,000,000 characters"):
        read("1 ７六歩(77)\n*" + "a" * reading.MAX_GAME_CHARACTERS)
    monkeypatch.setattr(builder, "MAX_MOVES", 1000)
    with pytest.raises(RecordError, match="1,000 moves and variations"):
        read("c3c4" + " (h3h4)" * 500)


@pytest.mark.parametrize("game", [*SAMPLES.values(), "startpos moves\n7g7f\n", SEEDS[-1] + "\n"])
def test_a_file_is_split_a_window_at_a_time(monkeypatch, game):
    whole = list(split_records(game * 60))
    monkeypatch.setattr(reading, "MAX_GAME_CHARACTERS", 700)
    monkeypatch.setattr(reading, "_DETECTED_CHARACTERS", 333)
    assert [(each.read(), each.line) for each in split_records(game * 60)] == [
        (read(game, "bario"), each.line) for each in whole
    ]


def test_the_size_of_a_file(tmp_path):
    with (tmp_path / "large.kif").open("wb") as file:
        file.truncate(loading.MAX_FILE_BYTES + 1)
    with pytest.raises(RecordError, match="a file may have 512 MB"):
        read_records(tmp_path / "large.kif")


@pytest.mark.parametrize(
    "start",
    ["4r2nk/9/7G1/9/9/9/P8/4S4/4K4 b 2P 1", "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w RGgsn5p 1"],
)
def test_the_board_for_composed_problems_agrees_with_the_core(start):
    board, composed = Board("shogi", start), ComposedBoard(start)

    def accepts(move):
        try:
            composed.push(move)
        except ValueError:
            return False
        composed.pop()
        return True

    for move in random_record("shogi", 0, 3, start).moves:
        sources = [*filter(board.piece_at, SQUARES), *(f"{kind}*" for kind in "RBGSNLP")]
        tried = (source + target + sign for source in sources for target in SQUARES for sign in ("", "+"))
        assert set(filter(accepts, tried)) == set(map(str, board.legal_moves))
        board.push(move)
        composed.push(move)
        assert composed.sfen() == board.sfen()
