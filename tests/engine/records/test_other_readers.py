"""What we write means the same to tsshogi, which is ShogiHome's reader, and to cshogi."""

import json
import os
import shutil
import subprocess
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

from henka.engine.records import Ending, Line, Ply, Record
from henka.engine.variant import get_variant
from tests.engine.records.support import SHOGI, random_record, read, write

HERE = Path(__file__).parent
MODULES = HERE.parents[2] / "node_modules"
FORMATS = ["kif", "ki2", "csa"]
HANDICAPS = get_variant("shogi").handicaps
DRAW = "1/2-1/2"
WINS = ["", "resignation", "checkmate", "no-moves", "time", "illegal-move", "perpetual-check", "declaration"]
WINS += ["false-declaration", "crash", "stall", "adjudication", "default", "try"]
ENDINGS = [
    *product(["1-0", "0-1"], WINS),
    *product([DRAW], ["", "repetition", "impasse", "max-plies", "adjudication"]),
    *product(["*"], ["", "adjourned", "no-mate", "error"]),
]
MOVER_WINS = {"foulWin", "enteringOfKing", "winByDefault"}
MOVER_LOSES = {"resign", "mate", "timeout", "foulLose", "loseByDefault"}
DRAWS = {"impass", "repetitionDraw", "maxMoves", "draw"}


def games():
    for (result, reason), length, start in product(ENDINGS, (0, 2, 3), (SHOGI, HANDICAPS["2-piece"])):
        record = replace(random_record("shogi", 0, length, start), ending=Ending(result, reason))
        yield record
        if length:
            other = Line([Ply("1c1d" if " w " in start else "1g1f")], ending=Ending("0-1", "time"))
            yield replace(record, plies=[replace(record.plies[0], variations=[other]), *record.plies[1:]])
    for start in HANDICAPS.values():
        yield replace(random_record("shogi", 1, 21, start), ending=Ending("0-1", "resignation"))


def expected(record, text):
    """The loser's last move is a comment there. The record is whole for us."""
    again = read(text)
    assert (again.start, again.moves, again.ending.result) == (record.start, record.moves, record.ending.result)
    holds_back = "[%move" in text.partition("変化")[0]
    return record.start, record.moves[:-1] if holds_back else record.moves, record.ending.result


def tsshogi(format, texts):
    if not (shutil.which("node") and (MODULES / "tsshogi").exists()):
        pytest.skip("needs node, and `npm install`")
    done = subprocess.run(
        ["node", HERE / "tsshogi.cjs"],
        input=json.dumps([(format, text) for text in texts]).encode(),
        env=os.environ | {"NODE_PATH": str(MODULES)},
        capture_output=True,
        check=True,
    )
    return json.loads(done.stdout)


def result_of(game):
    if game["ending"] in MOVER_WINS | MOVER_LOSES:
        return ("1-0", "0-1")[game["mover"] ^ (game["ending"] in MOVER_LOSES)]
    return DRAW if game["ending"] in DRAWS else "*"


@pytest.mark.heavy
@pytest.mark.parametrize("format", FORMATS)
def test_tsshogi_finds_the_start_the_moves_and_the_winner(format):
    # By the specification this is Sente's foul. tsshogi 2.2 gives it to Gote, which 2.3.4 has put right.
    swaps_fouls = result_of(*tsshogi("csa", ["PI\n+\n%+ILLEGAL_ACTION\n"])) == "1-0"
    records = [*games(), random_record("shogi", 0, 9, "4k4/9/9/4+l4/4+S4/9/9/9/4K4 w b2n10P 1")]
    texts = [write(record, format)[0] for record in records]
    for record, text, game in zip(records, texts, tsshogi(format, texts), strict=True):
        result = result_of(game)[:: -1 if swaps_fouls and "ILLEGAL_ACTION" in text else 1]
        assert (read(game["start"]).start, game["moves"], result) == expected(record, text), text


@pytest.mark.parametrize("format", FORMATS)
def test_cshogi_finds_the_start_the_moves_and_the_winner(format):
    cshogi = pytest.importorskip("cshogi")
    parser = pytest.importorskip(f"cshogi.{format.upper()}").Parser
    results = {cshogi.BLACK_WIN: "1-0", cshogi.WHITE_WIN: "0-1", cshogi.DRAW: DRAW, None: "*"}
    for record in games():
        text = write(record, format)[0]
        start, moves, result = expected(record, text)
        if "七枚落ち" in text:  # it knows no such name, and reads no diagram
            with pytest.raises(KeyError):
                parser.parse_str(text)
            continue
        game = parser.parse_str(text)[0] if format == "csa" else parser.parse_str(text)
        # Its CSA reader has no value for a game without a result.
        result = DRAW if (format, result) == ("csa", "*") else result
        assert (game.sfen, list(map(cshogi.move_to_usi, game.moves)), results[game.win]) == (start, moves, result), text


@pytest.mark.heavy
@pytest.mark.parametrize("format", FORMATS)
def test_scores_are_the_first_players_in_shogihomes_words(format):
    comments = {"7g7f": "+0.25/9", "3c3d": "+1.00/8\n[%eval -0.90]", "2g2f": "[%eval 2.78]", "8c8d": "-M4/7"}
    record = Record([Ply(move, comment=comment) for move, comment in comments.items()], variant="shogi", start=SHOGI)
    (game,) = tsshogi(format, [write(record, format)[0]])
    lead, mate = ("* ", "* 30000\n") if format == "csa" else ("*評価値=", "")
    assert game["comments"] == [
        f"{lead}25\n*深さ=9\n",
        f"{lead}-100\n*深さ=8\n#評価値=-90\n",
        f"{lead}278\n",
        f"{mate}*詰み=先手勝ち:4手\n*深さ=7\n",
    ]
