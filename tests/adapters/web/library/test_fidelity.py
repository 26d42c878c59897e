"""A record that has been through the page, its store and a shared address is what `henka convert` makes of it."""

import base64
import json
import zlib

import pytest

from henka.adapters.web.answers import RequestError
from henka.adapters.web.board.variants import describe_variant
from henka.adapters.web.library.exchange import export, read_file, read_text
from henka.adapters.web.library.library import Library, describe_draft
from henka.adapters.web.library.sharing import LONGEST_CODE, read_shared, share
from henka.adapters.web.library.store import Store
from henka.engine import VARIANTS
from henka.engine.records import encode_records, format_record, parse_records
from tests.adapters.web.support import game_of
from tests.engine.records.support import KIF, random_record

MARKED = (
    "{[%eval 0.10,7]} 1. c3c4? $14 {+0.25/9 0.061s} ( {lead} 1. h3h4 {[%end 0-1 resignation] late} )"
    " ( 1. c3c4 g7g6 ) 1... g7g6?? {before [%eval #-3] after} 2. h3h4?! *"
)
FORKED = (
    "手合割：平手\n1 ７六歩(77)\n2 ３四歩(33)\n3 中断\n*later\n\n変化：2手\n2 投了\n\n変化：2手\n2 ８四歩(83)\n3 投了\n"
)


def sent(game):
    return json.loads(json.dumps(game))


@pytest.fixture
def kept(tmp_path):
    library = Library(Store(tmp_path))

    def keep_and_open(game):
        draft = sent(describe_draft({"game": sent(game)}))
        return sent(library.open(library.keep({"writer": json.dumps(game), "count": 1, "game": draft}))["game"])

    return keep_and_open


def exported(game, format):
    file = export({"game": game, "format": format})
    return base64.b64decode(file["base64"]), file["losses"]


def check_against_convert(kept, text, variant="shogi"):
    record, game = next(parse_records(text, variant)), kept(read_text(text, variant, None)["game"])
    for format in describe_variant(variant)["formats"]:
        losses = []
        assert exported(game, format) == (encode_records([record], f".{format}", warn=losses.append), losses)
    shared = read_shared(share({"game": game}) | {"variant": "more10"})["game"]
    assert exported(sent(shared), "pgn") == exported(game, "pgn")


@pytest.mark.parametrize("text", [KIF, FORKED, MARKED], ids=["kif", "forked", "marked"])
def test_a_record_is_exported_as_it_is_converted(kept, text):
    check_against_convert(kept, text)


@pytest.mark.parametrize("variant", VARIANTS)
def test_any_record_is_exported_as_it_is_converted(kept, variant):
    for seed in range(8):
        check_against_convert(kept, format_record(random_record(variant, seed, 20), "pgn", print), variant)


def remarks_of(game, *names):
    return [[node["remarks"].get(name) for name in names] for node in game["nodes"][: game["end"]]]


def test_a_score_is_no_comment():
    game = read_text(MARKED, "shogi", None)["game"]
    assert remarks_of(game, "score", "comment") == [[25, None], [3 - 10**6, "before  after"], [None, None]]
    assert read_text("7g7f 3c3d {+0.25/9}", "shogi", None)["game"]["nodes"][1]["remarks"]["score"] == -25


@pytest.mark.parametrize("format", ["pgn", "kif", "ki2", "csa"])
def test_a_review_leaves_the_records_own_notes_and_survives_an_export(kept, format):
    game = kept(read_text(MARKED, "shogi", None)["game"])
    review = [[-500, "2g2f", "??"], [7, "8c8d", "??"], [40, "2g2f", None]]
    for node, (score, best, verdict) in zip(game["nodes"], review, strict=False):
        node["remarks"] |= {"score": score, "best": best, "verdict": verdict}
    game["remarks"] |= {"score": 30, "best": "none"}
    content, losses = exported(kept(game), format)
    again = read_file(content, "shogi", None)["game"]
    assert (again["remarks"]["score"], len(again["remarks"]["scores"])) == (30, 1)
    assert again["remarks"]["scores"][0] in ("[%eval 0.10,7]", "-0.10/7")  # the second is for the side that moved last
    assert remarks_of(again, "score", "best", "verdict") == review
    assert remarks_of(again, "scores") == [[["+0.25/9"]], [["[%eval #-3]"]], [None]]
    if format == "pgn":
        assert (remarks_of(again, "mark"), losses) == ([["?"], ["??"], ["?!"]], [])
    else:
        assert f"{format.upper()} cannot hold move marks" in losses


def test_the_loss_of_the_time_control_is_named():
    game = game_of("shogi", "7g7f", clock={"main": 60, "increment": 0, "byoyomi": 0})
    assert share({"game": game})["losses"] == exported(game, "pgn")[1] == ["the time control is left out"]


def test_a_promoted_variation_keeps_its_comment_and_its_ending(kept):
    game = game_of("shogi", "2g2f", kind="analysis")
    game["nodes"][0]["remarks"] = {"lead": "lead", "close": {"result": "1-0", "reason": "resignation"}}
    assert remarks_of(kept(game), "comment", "close") == [["lead", {"result": "1-0", "reason": "resignation"}]]


def packed(content):
    return "1." + base64.urlsafe_b64encode(zlib.compress(content)).decode()


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("", "damaged"),
        ("1.羽", "damaged"),
        (packed(b"7g7f 3c3d")[:-6], "cut short"),
        (packed(b"\xff"), "damaged"),
        (packed(b"7g7f 7g7f"), "illegal move"),
        (packed(b" " * 50_000_000), "may take 1 MB"),
        ("1." + "A" * LONGEST_CODE, "200,000 characters"),
        ("2.AAAA", "newer Henka"),
    ],
    ids=range(8),
)
def test_a_bad_shared_address_is_refused_by_cause(code, cause):
    with pytest.raises(RequestError, match=cause):
        read_shared({"code": code, "variant": "shogi"})


def test_a_shared_address_cannot_pass_for_a_game_played_here():
    text = b'[HenkaKind "game"] [HenkaLevels "0 7"] [Variant "shogi"] 7g7f'
    game = read_shared({"code": packed(text), "variant": "shogi"})["game"]
    assert (game["kind"], game["levels"], game["tags"]) == ("record", [0, 0], {})
