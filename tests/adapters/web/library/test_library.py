import json
import os
import random
import shutil
from pathlib import Path

import pytest

from henka.adapters.web.answers import RequestError
from henka.adapters.web.library.games import KINDS
from henka.adapters.web.library.library import Library
from henka.adapters.web.library.store import Store
from henka.engine import VARIANTS, Board
from henka.engine.records import read_records
from henka.engine.records.scores import MATE
from tests.adapters.web.support import RELEASED_STORAGE, RESET_POSITION, game_of

RELEASED_GAMES = Path(__file__).parents[3] / "data" / "release-361f4c3" / "games"


@pytest.fixture
def library(tmp_path):
    return Library(Store(tmp_path))


def keep(library, game):
    return library.keep({"writer": json.dumps(game), "count": 1, "game": json.loads(json.dumps(game))})["id"]


def listing(library, variant="", kinds=KINDS, page=1, size=100, **more):
    return library.listing({"variant": variant, "kinds": list(kinds), "page": page, "size": size, **more})


def paths(game):
    found = [()]
    for node in game["nodes"]:
        found.append((*found[node["parent"]], node["usi"]))
    return found


def shape(game):
    """Return each path with its remarks and its next moves in order, however the nodes are numbered."""
    every = paths(game)
    following = {path: [other[-1] for other in every if other and other[:-1] == path] for path in every}
    return {
        path: (node.get("remarks", {}), following[path])
        for path, node in zip(every, [game, *game["nodes"]], strict=True)
    }


def random_tree(variant, dice):
    lines = []
    for _ in range(12):
        board = Board(variant)
        base = dice.choice(lines).split() if lines else []
        for move in base[: dice.randint(0, len(base))]:
            board.push(move)
        for _ in range(dice.randint(1, 4)):
            if not board.outcome():
                board.push(dice.choice(board.legal_moves))
        lines.append(" ".join(move.usi() for move in board.move_stack))
    return lines


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("kind", KINDS)
def test_any_tree_comes_back_as_it_was(library, variant, kind):
    dice = random.Random(3)
    for _ in range(10):
        game = game_of(variant, *random_tree(variant, dice), kind=kind)
        game["end"] = dice.randint(0, game["end"])
        opened = library.open({"id": keep(library, game)})["game"]
        assert shape(opened) == shape(game)
        assert kind == "analysis" or paths(opened)[opened["end"]] == paths(game)[game["end"]]


def test_the_heading_and_the_remarks_come_back(library):
    heading = {
        "players": ['A "B" \\ <i>', "篢鳪醂鸪"],
        "levels": [0, 3],
        "clock": {"main": 600, "increment": 5, "byoyomi": 30},
        "date": "2026-03-04T05:06:07",
        "ending": {"winner": 1, "reason": "time"},
        "tags": {"Date": "2026.03.04", "Time": "05:06:07", "Event": "Club night", "作者": '伊藤 "看寿"'},
        "remarks": {"score": 12, "scores": ["[%eval 0.12]"], "comment": "Before the start"},
    }
    game = game_of("shogi", "7g7f 3c3d 8h2b+") | heading
    remarks = [
        {"time": 1500, "clock": 603_500, "score": -25, "best": "2g2f", "verdict": "?!", "nags": [14]},
        {"comment": 'two lines }\n[Event "x"] 1-0', "score": 3 - MATE, "best": "P*5e", "mark": "??"},
        {"score": -MATE, "best": "win", "mark": "?", "verdict": "?"},
    ]
    for node, each in zip(game["nodes"], remarks, strict=True):
        node["remarks"] = each
    opened = library.open({"id": keep(library, game)})["game"]
    assert {name: opened[name] for name in heading} == heading
    assert [node["remarks"] for node in opened["nodes"]] == remarks


def test_a_file_that_notepad_has_saved_opens(library, tmp_path):
    name = keep(library, game_of("shogi", "7g7f", players=["José", "羽生"]))
    before, path = library.open({"id": name})["game"], tmp_path / f"{name}.pgn"
    path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert library.open({"id": name})["game"] == before


def test_a_kept_game_is_an_ordinary_record(library):
    keep(library, game_of("bario", "2h7hR 3c3d", "7g7f") | {"ending": {"winner": 0, "reason": "resignation"}})
    [path] = Path(listing(library)["folder"]).glob("*.pgn")
    [record] = read_records(path)
    assert (record.variant, record.moves, record.ending.result) == ("bario", ["2h7hR", "3c3d"], "1-0")
    assert (record.first, record.plies[0].variations[0].moves) == ("Sente", ["7g7f"])


def test_the_list_is_filtered_and_paged(library):
    for variant, move, kind in (("shogi", "7g7f", "game"), ("shogi", "2g2f", "analysis"), ("more10", "b2b3t", "game")):
        keep(library, game_of(variant, move, kind=kind))
    filters = [("", KINDS), ("shogi", KINDS), ("", ["game"]), ("bario", KINDS)]
    assert [listing(library, *each)["count"] for each in filters] == [3, 2, 2, 0]
    last = listing(library, page=9, size=2)
    assert (last["page"], len(last["games"]), last["total"]) == (2, 1, 3)


@pytest.mark.parametrize(
    ("old", "new", "cause"), [("c3c4", "c3c9", "illegal move"), ('Format "1"', 'Format "2"', "newer Henka")]
)
def test_a_file_that_cannot_be_read_spoils_only_itself(library, tmp_path, old, new, cause):
    path = tmp_path / f"{keep(library, game_of('shogi', '7g7f'))}.pgn"
    keep(library, game_of("shogi", "2g2f"))
    path.write_text(path.read_text().replace(old, new))
    faults = [game["fault"] for game in listing(library)["games"] if "fault" in game]
    assert len(faults) == 1
    assert cause in faults[0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"nodes": [{"parent": 0, "usi": "7g7a"}]}, "move 1: illegal move"),
        ({"nodes": [{"parent": 1, "usi": "7g7f"}]}, "parent is not from 0 to 0"),
        ({"nodes": [5]}, "parent is missing"),
        ({"nodes": [{"parent": 0, "usi": "7g7f", "remarks": {"comment": 5}}]}, "comment"),
        ({"nodes": [{"parent": 0, "usi": "7g7f"}] * 10_001}, "10,000 moves"),
        ({"kind": "../game"}, "kind is not one of"),
        ({"variant": "../shogi"}, "unknown game"),
        ({"players": ["one"]}, "one for each side"),
        ({"end": 2}, "end is not from 0 to 1"),
        ({"clock": {"main": -1}}, "main is not from 0"),
    ],
)
def test_a_bad_game_is_refused_and_nothing_written(library, change, cause):
    with pytest.raises(RequestError, match=cause):
        keep(library, game_of("shogi", "7g7f") | change)
    assert listing(library)["total"] == 0


def test_games_are_found_by_their_headers(library):
    names = [
        keep(library, game_of("shogi", "7g7f", players=["Müller", 'A "B"'], tags={"Event": "Spring Cup"})),
        keep(library, game_of("shogi", "7g7f", tags={"Title": "Ｃｕｐ final", "戦型": "矢倉"}, date="2026-03-04")),
        keep(library, game_of("bario", start=RESET_POSITION, kind="analysis")),
    ]

    def found(search):
        return sorted(names.index(game["id"]) for game in listing(library, search=search)["games"])

    searches = ["", "cup", "CUP müller", '"b"', "矢倉", "2026-03-04", "bario", "2+r6", "event", "("]
    assert [found(each) for each in searches] == [[0, 1, 2], [0, 1], [0], [0], [1], [1], [2], [2], [], []]
    opened = library.open({"id": names[2]})
    library.keep(opened | {"writer": "", "count": 1, "game": opened["game"] | {"tags": {"Title": "A cup"}}})
    assert found("cup") == [0, 1, 2]
    assert {game["start"] for game in listing(library)["games"]} == {None, RESET_POSITION}


def test_a_change_to_a_deleted_game_is_kept_anew_and_says_so(library):
    change = {"writer": "one", "count": 1, "game": game_of("shogi", "7g7f")}
    receipt = library.keep(change)
    library.delete(receipt)
    with pytest.raises(RequestError, match="it is in the bin"):
        library.open(receipt)
    anew = library.keep(change | receipt | {"count": 2, "game": game_of("shogi", "7g7f 3c3d")})
    library.restore(receipt)
    assert anew["wasDeleted"]
    assert sorted(game["plies"] for game in listing(library)["games"]) == [1, 2]


def test_emptying_the_bin_spares_what_has_not_been_seen_there(library, tmp_path):
    first, second = (keep(library, game_of("shogi", move)) for move in ("7g7f", "2g2f"))
    library.delete({"id": first})
    os.utime(tmp_path / "bin" / f"{first}.pgn", (1000, 1000))
    seen = listing(library)["bin"]
    library.delete({"id": second})
    library.purge(seen)
    assert [game["id"] for game in listing(library, inBin=True)["games"]] == [second]


def test_the_games_that_the_last_release_kept_open_whole(tmp_path):
    library = Library(Store(shutil.copytree(RELEASED_GAMES, tmp_path / "games")))
    names = sorted(game["id"] for game in listing(library)["games"])
    timed, taken_back, analysis, reviewed = games = [library.open({"id": name})["game"] for name in names]

    clock = {"main": 300, "increment": 0, "byoyomi": 10}
    assert [timed[key] for key in ("levels", "clock", "date", "end")] == [[0, 3], clock, "2026-12-01T10:11:12", 2]
    assert [node["remarks"]["clock"] for node in timed["nodes"]] == [300_000, 299_188, 296_000]
    assert (paths(taken_back)[-1], taken_back["end"]) == (("b2b3t", "a4a3d"), 0)
    assert taken_back["ending"] == {"winner": 1, "reason": "resignation"}
    assert shape(analysis) == {
        (): ({}, ["G*5b", "G*4b"]),
        ("G*5b",): ({"comment": "mate", "close": {"result": "1-0", "reason": "checkmate"}}, []),
        ("G*4b",): ({}, []),
    }
    assert (reviewed["players"][0], reviewed["tags"]["戦型"], reviewed["remarks"]["score"]) == (
        "森雞二",
        "角換わり",
        40,
    )
    assert [
        [node["remarks"].get(key) for key in ("score", "best", "mark", "verdict", "comment")]
        for node in reviewed["nodes"]
    ] == [
        [35, "7g7f", "!", None, "角道を開ける"],
        [480, "3c3d", None, "??", None],
        [MATE - 3, "8h4d", None, None, None],
        [None] * 5,
    ]
    assert [library.open({"id": keep(library, game)})["game"] for game in games] == games


def take_over(library, name):
    _, view, variant = name.split(".")
    saved = json.loads(RELEASED_STORAGE["localStorage"][name])
    return library.take_over({"view": view, "variant": variant, "saved": saved})


@pytest.mark.parametrize(
    ("name", "moves", "players", "levels", "ending"),
    [
        ("play.bario", "2h7hR 4a3bG 7g7f 9a9bS", ["You", "Henka (Casual)"], [0, 2], None),
        ("play.more10", "b2b3t a4a3d", ["White", "Black"], [0, 0], None),
        ("play.shogi", "7g7f 3c3d 4g4f", ["Henka (Club)", "You"], [3, 0], {"winner": 0, "reason": "resignation"}),
    ],
)
def test_a_game_of_the_release_is_taken_over_once(library, name, moves, players, levels, ending):
    taken = take_over(library, f"henka.{name}")
    game = library.open(taken)["game"]
    assert " ".join(paths(game)[game["end"]]) == moves
    assert [game[key] for key in ("kind", "players", "levels", "ending")] == ["game", players, levels, ending]
    assert take_over(library, f"henka.{name}") == taken
    assert listing(library)["total"] == 1


def test_the_analyses_of_the_release_are_taken_over(library):
    taken = take_over(library, "henka.analyse.shogi")
    assert taken["moves"] == ["7g7f", "3c3d", "2g2f"]
    assert shape(library.open(taken)["game"]) == shape(game_of("shogi", "7g7f 3c3d 8h2b+ 3a2b", "7g7f 3c3d 2g2f 8c8d"))
    assert library.open(take_over(library, "henka.analyse.bario"))["game"]["start"] == RESET_POSITION
    assert take_over(library, "henka.analyse.more10") == {}  # an untouched board
