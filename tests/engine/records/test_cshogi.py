"""cshogi is an independent reader of what we write, and an independent writer of what we read."""

import random

import pytest

from henka.engine import Board
from henka.engine.records import Ending, read_move, write_records
from henka.engine.variant import get_variant
from tests.engine.records.support import random_record

cshogi = pytest.importorskip("cshogi")
STARTS = ["startpos", get_variant("shogi").handicaps["2-piece"]]
ENDINGS = ["", "resignation", "time", "checkmate", "default"]


def games(**options):
    generator = random.Random(0)
    for seed in range(20):
        record = random_record(
            "shogi",
            seed,
            start=STARTS[seed % 2],
            notes=lambda: {"comment": generator.choice(["", "a,b\n1 ７六歩(77)"])},
            **options,
        )
        record.first, record.second = "先手,+7776FU", "gote"
        if reason := ENDINGS[seed % 5]:
            record.ending = Ending("1-0" if record.board().turn else "0-1", reason)
        yield record


def usi(moves):
    return [cshogi.move_to_usi(move) for move in moves]


@pytest.mark.parametrize("suffix", [".kif", ".kifu"])
def test_it_reads_our_kif(tmp_path, suffix):
    from cshogi import KIF

    for record in games(length=150, forks=0.02):
        write_records(tmp_path / f"a{suffix}", [record])
        theirs = KIF.Parser.parse_file(str(tmp_path / f"a{suffix}"))
        assert (theirs.sfen, usi(theirs.moves), theirs.names) == (record.start, record.moves, [record.first, "gote"])


def test_it_reads_our_ki2(tmp_path):
    from cshogi import KI2

    # In longer games it trips on 左 or 上 where the same piece is also in hand, whoever wrote them.
    for record in games(length=50, forks=0.02):
        write_records(tmp_path / "a.ki2", [record])
        assert usi(KI2.Parser.parse_file(str(tmp_path / "a.ki2")).moves) == record.moves


def test_it_reads_our_csa(tmp_path):
    from cshogi import CSA

    records = [*games(length=150), random_record("shogi", 0, start="4k4/9/9/4+l4/4+S4/9/9/9/4K4 w 10Pb2n 1")]
    write_records(tmp_path / "a.csa", records, warn=lambda _: None)
    theirs = [
        (Board("shogi", each.sfen).key, usi(each.moves)) for each in CSA.Parser.parse_file(str(tmp_path / "a.csa"))
    ]
    assert theirs == [(Board("shogi", record.start).key, record.moves) for record in records]


def test_we_read_its_moves():
    from cshogi import KI2, KIF

    for record in games(length=200):
        ours, theirs = Board("shogi", record.start), cshogi.Board(record.start)
        for move in record.moves:
            code = theirs.move_from_usi(move)
            spellings = [
                KIF.move_to_kif(code),
                KI2.move_to_ki2(code, theirs),
                "+-"[ours.turn] + cshogi.move_to_csa(code),
            ]
            assert [read_move(ours, text).usi() for text in spellings] == [move] * 3
            ours.push(move)
            theirs.push(code)
