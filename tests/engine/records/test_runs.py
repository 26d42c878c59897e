"""The compiled loops only save time: they read and spell as the plain Python does."""

import copy
import pickle
import random
from dataclasses import asdict, replace

import pytest

from henka.engine import Board
from henka.engine.records import Ply, RecordError, japanese_move, parse_records, split_records
from henka.engine.records.japanese.referee import Referee
from tests.engine.records.support import CSA, KI2, KIF, random_record, read, write

SLIPS = [*"0159+-,T'*.:/() \n\t▲△同成打歩ＡFU\ud800", "", "\n\n", "00", "T1\n", "\n*a \n"]


def outcome(text):
    try:
        return list(parse_records(text, "shogi"))
    except RecordError as error:
        return str(error)


@pytest.mark.parametrize(("format", "sample"), [("csa", CSA), ("kif", KIF), ("ki2", KI2)], ids=["csa", "kif", "ki2"])
def test_a_run_reads_as_single_moves_do(monkeypatch, format, sample):
    generator = random.Random(0)

    def notes():
        return {"time": generator.choice([None, 0, 1250, 61_000]), "comment": generator.choice(["", "", "a\n\nb"])}

    texts = [sample, *(write(random_record("shogi", seed, 60, notes=notes), format)[0] for seed in range(4))]
    for text in texts * 60:
        at = generator.randrange(len(text))
        texts.append(text[:at] + generator.choice(SLIPS) + text[at + generator.randrange(2) :])
    quickly = list(map(outcome, texts))
    monkeypatch.setattr(Referee, "play_run", lambda _self, _reader, _text, start, _number: start)
    for text, found in zip(texts, quickly, strict=True):
        assert found == outcome(text), text


def test_a_game_is_spelled_as_its_single_moves_are():
    for seed in range(5):
        record, board, words = random_record("shogi", seed, 300), Board("shogi"), []
        for move in record.moves:
            words.append(japanese_move(board, move))
            board.push(move)
        assert [line for line in write(record, "ki2")[0].splitlines() if line.startswith(("▲", "△"))] == words


def test_plies_that_are_not_made_yet_behave_as_any_others():
    whole = read(CSA)
    assert [ply.move for ply in whole.plies] == read(CSA).moves
    for twin in (copy.copy, copy.deepcopy, replace, lambda record: pickle.loads(pickle.dumps(record))):
        assert twin(read(CSA)) == whole
    assert asdict(read(CSA)) == asdict(whole)
    changed = read(CSA)
    changed.plies = [Ply("1g1f")]
    assert changed.moves == ["1g1f"]
    assert next(split_records(CSA)).read(plies=1).moves == ["7g7f"]
