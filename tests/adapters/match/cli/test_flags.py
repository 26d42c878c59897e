import shlex
from pathlib import Path

import pytest

from henka.adapters.common.arguments import UsageError
from henka.adapters.match.cli.flags import read_command_line
from henka.adapters.match.game.clock import Limit
from henka.adapters.match.settings import DrawRule, ResignRule
from henka.adapters.match.stats.sprt import Sprt
from henka.engine.system import usable_cores


def read(line):
    return read_command_line(shlex.split(line))


def test_defaults():
    settings = read("")
    assert [engine.name for engine in settings.engines] == ["henka", "henka-2"]
    assert (settings.rules.variant, settings.rules.max_plies, settings.games) == ("bario", 512, 10)
    assert settings.rules.resign is settings.rules.draw is None
    assert read("--variant more10").rules.max_plies == 0
    assert read("--sprt elo0=0 elo1=5").games is None


def test_a_line_written_for_fastchess():
    settings = read(
        "-engine cmd=./new name=new 'args=-x \"a b\"' -engine cmd=old option.hash=16 timemargin=30 "
        "-each tc=40/1:30+0.5 option.Hash=16 proto=uci -rounds 50 -games 2 -repeat -recover -concurrency 4 -srand 7 "
        "-maxmoves 100 -pgnout file=all.pgn notation=uci -log file=talk.log level=trace -ratinginterval 1 "
        "-openings file=book.epd format=epd order=random -sprt elo0=-1.5 elo1=2 alpha=0.1 beta=0.2 model=logistic "
        "-resign movecount=3 score=600 twosided=true -draw movenumber=34 movecount=8 score=20 -report penta=true"
    )
    new, old = settings.engines
    assert (new.command, new.arguments, new.protocol) == (("./new",), ("-x", "a b"), "uci")
    assert (new.options, old.options) == ((("Hash", "16"),), (("hash", "16"),))
    assert old.limit == Limit(base=90, increment=0.5, moves=40, margin=0.03)
    assert (settings.games, settings.seed, settings.rules.max_plies, settings.concurrency) == (100, 7, 200, 4)
    assert (settings.pgn.path, settings.log.path, settings.openings.shuffled) == (
        Path("all.pgn"),
        Path("talk.log"),
        True,
    )
    assert settings.sprt == Sprt(-1.5, 2, 0.1, 0.2, "logistic")
    assert (settings.rules.resign, settings.rules.draw) == (ResignRule(3, 600, True), DrawRule(34, 8, 20))


def test_a_line_written_for_cutechess():
    settings = read(
        "-engine cmd=a arg=-q -engine cmd=b -engine cmd=c -each tc=inf plies=3 -tournament gauntlet "
        "-rounds 5 -repeat 2 -pgnout out.pgn min fi -wait 10"
    )
    assert (settings.games, settings.gauntlet, settings.pgn.path) == (20, 1, Path("out.pgn"))
    assert (str(settings.engines[0].limit), settings.engines[0].arguments) == ("depth=3", ("-q",))
    assert settings.notes == tuple(f"{what} has no effect here" for what in ("--wait", "--pgnout min", "--pgnout fi"))


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("-repeat 4", "--repeat 4 has no effect"),
        ("-report penta=false", "--report penta=false has no effect"),
        ("-openings file=a policy=encounter", "policy=encounter has no effect"),
        ("-openings order=random", "order= has no effect without file="),
        ("-reverse", "--reverse has no effect"),
        ("-testEnv", "--testEnv has no effect"),
        ("-pgnout", ".pgn"),
        ("-epdout append=true", ".epd"),
        ("-seeds 2", "without --tournament gauntlet"),
        ("-pgnout file=a notation=san", "notation=san has no effect"),
        ("-engine option.USI_Ponder=true -engine", "ponder=on does"),
        ("-engine ponder option.Ponder=false -engine", "keep it from pondering"),
    ],
)
def test_what_is_not_obeyed_gets_a_note(line, note):
    (said,) = read(line).notes
    assert note in said


def test_concurrency_0_is_every_core():
    assert read("-concurrency 0").concurrency == usable_cores()


@pytest.mark.parametrize(
    ("line", "last_ply"), [("-maxmoves 10", 28), ("--max-plies 20", 20), ("--max-plies 8", 16), ("-maxmoves 0", 0)]
)
def test_whether_the_limit_on_length_counts_the_opening(line, last_ply):
    assert read(line).rules.last_ply(8) == last_ply


def test_a_score_left_out_is_zero():
    rules = read("-resign movecount=3 -draw movenumber=40 -entering-king csarule24h").rules
    assert (rules.resign, rules.draw, rules.entering_king) == (ResignRule(3, 0), DrawRule(40, 1, 0), "CSARule24H")


def test_an_engines_own_limit_displaces_the_shared_one():
    engines = read("--engine st=0.5 --engine nodes=9 --engine tc=1 --each tc=10+0.1").engines
    assert [str(engine.limit) for engine in engines] == ["st=0.5", "tc=10+0.1 nodes=9", "tc=1"]


def test_commands_are_split_but_never_expanded(tmp_path):
    spaced = tmp_path / "my engine"
    spaced.touch()
    one, other = read_command_line(["--engine", "cmd=run 'a b' $HOME; ls", "--engine", f"cmd={spaced}"]).engines
    assert (one.command, other.command) == (("run", "a b", "$HOME;", "ls"), (str(spaced),))


def test_an_odd_total_is_rounded_up_to_whole_pairs():
    settings = read("--games 3")
    assert (settings.games, settings.notes) == (4, ("games come in pairs, so 4 will be played",))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--variant chess", "bario"),
        ("--games 0", "at least 1"),
        ("--games many", "whole number"),
        ("--concurrency -2", "at least 0"),
        ("--max-plies 20001", "at most 20000"),
        ("--engine name=a", "second --engine"),
        ("--engine name=a --engine name=a", "two engines are named 'a'"),
        ("--each tc=fast", "tc='fast'"),
        ("--each tc=0", "sets no limit"),
        ("--each st=nan", "st= must be a number"),
        ("--each tc=1 st=1", "not both"),
        ("--each tc=1+1 byoyomi=1", "not both"),
        ("--each cmd=a git=HEAD", "not both"),
        ("--each cmd=", "empty"),
        ('--each "cmd=a \'b"', "closing quotation"),
        ("--each proto=csa", "usi, uci"),
        ("--each node=5", "did you mean nodes="),
        ("--each restart", "key=value"),
        ("--each ponder=maybe", "on, off"),
        ("--each dir=/no/such/folder", "not a folder"),
        ("--each 'option.A=1\nquit'", "one line"),
        ("--sprt elo0=0", "needs elo1="),
        ("--sprt elo0=5 elo1=5", "below"),
        ("--sprt elo0=0 elo1=5 alpha=0", "alpha="),
        ("--engine --engine --engine --sprt elo0=0 elo1=5", "two engines, not 3"),
        ("--entering-king TryRule", "CSARule27H"),
        ("--pgnout file=a append=no", "true, false"),
        ("-log engine=true", "needs file="),
        ("-noswap", "not supported"),
        ("-config file=config.json", "not supported: --out"),
        ("-engine nodes=200 -engine nodes=50 -each nodes=100", "nodes= conflicts with -each"),
        ("-engine plies=2 -engine -each depth=3", "depth= conflicts"),
        ("-engine st=1 -engine -each tc=10", "st= conflicts"),
        ("-engine option.USI_Hash=8 -engine -each option.hash=16", "option.USI_Hash= conflicts"),
        ("-engine args=-a -engine -each args=-b", "args= conflicts"),
        ("--sprt elo0=0 elo1=5 --no-sprt", "not both"),
        ("--openings file=a position=rook", "not both"),
        ("--variant shogi --openings position=queen", "the handicaps are"),
    ],
)
def test_a_wrong_call_names_its_cause(line, cause):
    with pytest.raises(UsageError, match=cause) as error:
        read(line)
    assert "\n" not in str(error.value)
