import gzip
import json
import shutil

import pytest

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.locks import hold_lock
from henka.adapters.match.stats.sprt import Sprt
from henka.adapters.report import pgn_files
from henka.adapters.report.command import main
from tests.adapters.match.support import DATA, fake, games, quick, run, summary

ENGINES = ["--variant", "shogi", *fake("a", resign=0.2, score="cp 7"), *fake("b", resign=0.5)]
MATCH = [*ENGINES, "--sprt", "elo0=0", "elo1=5", "--openings", "plies=2"]
RESULT_KEYS = ("games", "wins", "losses", "draws", "pentanomial", "repeated_pairs", "first_player", "elo", "reasons")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    home = tmp_path_factory.mktemp("played")
    done = run(*MATCH, *quick(home / "one", 12), "--concurrency", 2)
    (home / "said").write_text(done.stdout)
    # Longer openings, so that no pair repeats one of the first run.
    run(*MATCH, *quick(home / "two", 4), "--seed", 1, "--openings", "plies=3")
    return home


@pytest.fixture
def one(played, tmp_path):
    return shutil.copytree(played / "one", tmp_path / "one")


@pytest.fixture
def report(capsys):
    def report(*words):
        assert main([*map(str, words), "--json"]) == 0
        printed = capsys.readouterr()
        return json.loads(printed.out) | {"said": printed.err}

    return report


def results(figures):
    return [figures[key] for key in RESULT_KEYS]


def test_a_folder_gives_the_matchs_own_report_and_is_not_written(played, one, report):
    before = {path: path.stat().st_mtime_ns for path in one.rglob("*")}
    assert report(one) == summary(one) | {"said": (played / "said").read_text()}
    assert {path: path.stat().st_mtime_ns for path in one.rglob("*")} == before


@pytest.mark.parametrize("release", ["release-0.1.0", "release-361f4c3"])
def test_the_folders_and_the_pgn_of_the_releases(report, release):
    folder = DATA / release / "match"
    for paths in ([folder], [folder / "games.pgn"], [folder / "games.pgn", folder]):
        figures = report(*paths)
        assert (figures["games"], figures["pentanomial"]) == (4, summary(folder)["pentanomial"])


def test_of_a_plain_folder_only_the_pgn_is_read(report, tmp_path):
    for name in ("book.epd", "joseki.kif", "results.jsonl"):
        (tmp_path / name).write_bytes(b"startpos\n")
    with pytest.raises(UsageError, match=r"such as \*\.pgn"):
        report(tmp_path)
    (tmp_path / "a.PGN.gz").write_bytes(gzip.compress((DATA / "release-361f4c3/match/games.pgn").read_bytes()))
    assert report(tmp_path)["games"] == 4


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\n\n").encode("utf-16"),
        lambda text: text.replace("\n\n", "\n").replace("[White ", "[WHITE ").rstrip().encode(),
        lambda text: (text + text).encode(),
    ],
    ids=["clean", "windows", "cr", "blank lines", "tight", "twice"],
)
def test_its_pgn_gives_the_same(one, tmp_path, report, save):
    (tmp_path / "all.pgn").write_bytes(save((one / "games.pgn").read_text()))
    figures = report(tmp_path / "all.pgn")
    assert results(figures) == results(summary(one))
    for engine, expected in zip(figures["engines"], summary(one)["engines"], strict=True):
        assert [engine[key] for key in ("name", "depth")] == [expected[key] for key in ("name", "depth")]
        assert engine["time_per_move"] == pytest.approx(expected["time_per_move"], abs=1e-4)


def test_several_runs_are_one_match_and_a_game_counts_once(played, one, tmp_path, report):
    both = report(one, played / "two")
    pentanomials = summary(one)["pentanomial"], summary(played / "two")["pentanomial"]
    assert (both["games"], both["pentanomial"]) == (16, list(map(sum, zip(*pentanomials, strict=True))))
    assert both["llr"] == Sprt(0, 5).llr(both["pentanomial"])
    (tmp_path / "all.pgn.gz").write_bytes(gzip.compress((one / "games.pgn").read_bytes()))
    journal = one / "games.jsonl"
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(True)[:5]))
    again = report(one, played / "t*", tmp_path / "all.pgn.gz", played / "one", played / "one" / "games.jsonl")
    assert results(again) == results(both)
    assert "counted already, left out: 29" in again["said"]


def test_a_large_file_is_read_in_parts(one, report, monkeypatch):
    monkeypatch.setattr(pgn_files, "PART_BYTES", 700)
    pgn = one / "games.pgn"
    assert results(report(pgn)) == results(summary(one))
    text = pgn.read_text()
    pgn.write_text(text + text.replace('"b"', '"a"'))
    with pytest.raises(UsageError, match=f"line {len(text.splitlines()) + 1}: White and Black"):
        report(pgn)


def test_a_pair_may_lie_in_two_files(one, tmp_path, report):
    text = (one / "games.pgn").read_text()
    middle = text.index("[Event ", 1)
    (tmp_path / "1.pgn").write_text(text[:middle])
    (tmp_path / "2.pgn").write_text(text[middle:])
    assert results(report(tmp_path / "1.pgn", tmp_path / "2.pgn", "--for", "a")) == results(summary(one))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda manifest: manifest["settings"].update(variant="bario"), "the variant is shogi in one and bario"),
        (lambda manifest: manifest["settings"].update(max_plies=9), "--max-plies is 6 in one and 9"),
        (lambda manifest: manifest["settings"]["openings"].update(position="4k4/9/9/9/9/9/9/9/4K4 b P 1"), "the start"),
        (lambda manifest: manifest["settings"]["engines"][1]["limit"].update(depth=2), "the limit of 'b'"),
        (lambda manifest: manifest["settings"]["engines"][0]["options"].update(Hash="1"), "the options of 'a'"),
        (lambda manifest: manifest["engines"][0].update(program="rebuilt"), "the build of 'a'"),
    ],
)
def test_what_does_not_belong_together_is_refused(played, one, report, change, cause):
    manifest = json.loads((one / "match.json").read_text())
    change(manifest)
    (one / "match.json").write_text(json.dumps(manifest))
    with pytest.raises(UsageError, match=f"do not belong together: {cause}"):
        report(played / "two", one)


def test_other_engines_or_limits_in_pgn_are_refused(one, tmp_path, report):
    text, other = (one / "games.pgn").read_text(), tmp_path / "other.pgn"
    for changed, cause in (
        (text.replace('"b"', '"c"'), "engine 'c'"),
        (text.replace("depth=1", "depth=2"), "the limit"),
    ):
        other.write_text(changed)
        with pytest.raises(UsageError, match=cause):
            report(one, other)
    other.write_text(text + changed)
    with pytest.raises(UsageError, match=f"line {len(text.splitlines()) + 1}: the limit of"):
        report(other)


def test_other_bounds_and_the_other_side(one, report):
    figures = report("--sprt", "elo0=-3", "elo1=40", "model=logistic", one, "--for", "b")
    assert figures["pentanomial"] == summary(one)["pentanomial"][::-1]
    assert figures["llr"] == Sprt(-3, 40, model="logistic").llr(figures["pentanomial"])
    assert "judged anew" in figures["said"]


def test_a_running_match_is_read_up_to_its_last_whole_game(one, report):
    for name in ("games.jsonl", "games.pgn"):
        (one / name).write_bytes((one / name).read_bytes()[:-30])
    with hold_lock(one / ".lock"):
        figures = report(one)
    assert (figures["status"], figures["games"], sum(figures["pentanomial"])) == ("running", 11, 5)
    assert results(report(one / "games.pgn")) == results(figures)


def test_the_commonest_lines(one, report):
    first_moves = [game["moves"][0] for game in games(one)]
    for path in (one, one / "games.pgn"):
        (line,) = report(path, "--openings", 1, "--plies", 1)["openings"]
        own = [game["result"] for game in games(one) if game["moves"][:1] == line["moves"]]
        assert line["games"] == len(own) == max(map(first_moves.count, first_moves))
        assert (line["wins"], line["losses"]) == (own.count("1-0"), own.count("0-1"))
        assert line["score"] == (own.count("1-0") + own.count("1/2-1/2") / 2) / len(own)
        lines = report(path, "--openings", 99)["openings"]
        assert sorted(line["moves"] for line in lines) == sorted(game["moves"][:2] for game in games(one)[::2])


def chess(number, white, black, result, movetext, **tags):
    tags = {
        "Event": "?",
        "Round": number,
        "White": white,
        "Black": black,
        "Result": result,
        "TimeControl": "8+0.08",
    } | tags
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{movetext} {result}\n\n"


BLACK_TO_MOVE = "rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R b KQkq - 1 1"
FASTCHESS = [
    chess(
        2,
        "old",
        "new",
        "0-1",
        "1... d5 {+0.10/20 0.500s, n=50000, tl=7.580s}",
        FEN=BLACK_TO_MOVE,
        Termination="abandoned",
    ),
    chess(1, "new", "old", "1-0", "1. e4 {book} e5 {book} 2. Nf3 {+0.3/10 0.250s, n=10000}\nNc6 {-M5/7 1.5s, n=30}"),
    chess(1, "old", "new", "1/2-1/2", "1. e4 {book} e5 {book} 2. d4 $1 (2. f4 {+9/99 9s} exf4) 2... exd4 ; 1-0\n"),
    chess(2, "new", "old", "1-0", "1... c5 {0.00/3 0.5s, n=70}", FEN=BLACK_TO_MOVE, Termination="time forfeit"),
    chess(3, "new", "old", "*", "1. a3", Termination="unterminated"),
]


def test_another_managers_pgn(tmp_path, report):
    (tmp_path / "games.pgn").write_text("".join(FASTCHESS))
    figures = report(tmp_path / "games.pgn", "--openings", 2)
    assert results(figures)[:6] == [4, 3, 0, 1, [0, 0, 0, 1, 1], 0]
    new, old = figures["engines"]
    assert [new[key] for key in ("name", "depth", "nps", "lowest_clock")] == ["new", 15, 80_000, 7.58]
    assert [old[key] for key in ("depth", "nps", "longest_move")] == [5, 50, 1.5]
    assert figures["said"].startswith("Forfeits of old: 1 crash, 1 time")
    assert sorted((line["start"], line["moves"]) for line in figures["openings"]) == [
        (BLACK_TO_MOVE, []),
        ("startpos", ["e4", "e5"]),
    ]


def test_games_of_one_round_that_repeat_are_no_evidence(tmp_path, report):
    sides = [("new", "old", "1-0", "1. e4 {book} e5"), ("old", "new", "0-1", "1. e4 {book} c5")]
    (tmp_path / "games.pgn").write_text("".join(chess(1, *sides[n % 2], GameStartTime=n) for n in range(200)))
    figures = report(tmp_path / "games.pgn", "--sprt", "elo0=0", "elo1=20")
    assert (figures["games"], figures["repeated_pairs"], figures["sprt"]["verdict"]) == (200, 99, None)


@pytest.mark.parametrize(
    "finished",
    [
        [(1, "base", 0), (1, "new", 0), (2, "base", 9), (2, "new", 7)],
        [(1, "new", 0), (1, "base", 0), (1, "new", 7), (1, "base", 9)],
        [(2, "base", 0), (1, "new", 0), (4, "base", 7), (3, "new", 7)],
    ],
    ids=["a round for each pair", "one round", "a round for each game"],
)
def test_the_first_engine_is_known_whichever_game_ends_first(tmp_path, report, finished):
    black = {"new": "base", "base": "new"}
    written = [
        chess(number, white, black[white], "1-0", f"1. {file}4", GameStartTime=f"2026-01-01T12:00:0{second} +0000")
        for file, (number, white, second) in zip("abcd", finished, strict=True)
    ]
    (tmp_path / "games.pgn").write_text("".join(written))
    assert [engine["name"] for engine in report(tmp_path / "games.pgn")["engines"]] == ["new", "base"]


def test_xboard_tells_a_forfeit_in_a_comment(tmp_path, report):
    (tmp_path / "games.pgn").write_text(chess("-", "a", "b", "1-0", "1. e4 {+0.1/9 2}\n{White wins on time}"))
    assert report(tmp_path / "games.pgn")["engines"][1]["forfeit_reasons"] == {"time": 1}


def test_games_that_each_had_their_own_opening(tmp_path, report):
    sides = [("new", "old"), ("old", "new")]
    text = "".join(chess(n + 1, *sides[n % 2], "1-0", f"1. {file}4 {{book}}") for n, file in enumerate("abcdef"))
    (tmp_path / "games.pgn").write_text(text)
    assert report(tmp_path / "games.pgn")["pentanomial"] == [0, 0, 3, 0, 0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("startpos moves 7g7f\n", "no game in PGN"),
        ("", "no game in PGN"),
        (FASTCHESS[-1], "no finished game"),
        (chess(1, "a", "a", "1-0", ""), "line 1: White and Black need two different names"),
        (chess(1, "a", "b", "1-0", "1. e4 {open") + FASTCHESS[1], "line 1: the game breaks off"),
        (chess(1, "a", "b", "1-0", "", Result="0-1"), "the Result tag says 0-1"),
        ("".join(chess(1, "a", number, "1-0", "") for number in range(300)), "up to 200 players"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_match_is_refused(tmp_path, report, text, cause):
    (tmp_path / "games.pgn").write_text(text)
    with pytest.raises(UsageError, match=cause):
        report(tmp_path / "games.pgn")


def test_a_damaged_journal_is_no_result(one, capsys):
    (one / "games.jsonl").write_text("{oops\n" + (one / "games.jsonl").read_text())
    assert main([str(one)]) == 1
    printed = capsys.readouterr()
    assert (printed.out, "games.jsonl, line 1" in printed.err) == ("", True)
