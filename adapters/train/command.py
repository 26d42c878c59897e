"""`henka train`."""

from argparse import Namespace
from pathlib import Path

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError, describe_os_error
from henka.adapters.common.interruption import Interrupted, Interruption
from henka.adapters.common.output import Inputs, Output
from henka.adapters.common.record_paths import expand
from henka.engine import InvalidNetworkError
from henka.engine.network import LoadedNetwork, load_network, shipped_network
from henka.engine.training.game_file import HANDWRITTEN, GameFileError

from .config import TrainingConfig, load_trainer
from .files import report, say
from .flags import KEPT_FOREVER, fit_parser, loop_parser, self_play_parser
from .gate import Gate
from .generations import Plan, Run
from .own_build import hand_over_to, is_running_from
from .self_play import Machines, generate, settle


def main(argv: list[str]) -> int:
    try:
        with Interruption():
            _dispatch(argv)
    except (GameFileError, InvalidNetworkError) as fault:
        raise UsageError(str(fault)) from None
    except Interrupted as signal:
        say(f"henka train: stopped by {signal}; the same command resumes")
        return 128 + signal.number
    except CommandError as fault:
        say(f"henka train: {fault}")
        return 1
    except OSError as error:
        say(f"henka train: {describe_os_error(error)}")
        return 1
    except MemoryError:
        say("henka train: out of memory; train on fewer games")
        return 1
    return 0


def _dispatch(argv: list[str]) -> None:
    # `henka-shogi train selfplay` arrives with the game first.
    game = argv[:2] if argv[:1] == ["--variant"] else []
    stage, *rest = argv[len(game) :] or [""]
    if stage == "selfplay":
        _self_play(self_play_parser().parse_args(game + rest))
    elif stage == "fit":
        _fit(fit_parser().parse_args(rest))
    elif stage.isalpha():
        raise UsageError(f"unknown stage {stage!r}: choose from selfplay, fit, or give none to run them all")
    else:
        _loop(argv)


def _network(flags: Namespace) -> LoadedNetwork | None:
    if flags.eval == HANDWRITTEN:
        return None
    network = shipped_network(flags.variant) if flags.eval is None else load_network(flags.eval)
    if network.variant != flags.variant:
        raise UsageError(f"{flags.eval} is a network for {network.variant}, not {flags.variant}")
    return network


def _config(flags: Namespace) -> TrainingConfig:
    return TrainingConfig(flags.width, flags.epochs, flags.seed or 0)


def _self_play(flags: Namespace) -> None:
    network = _network(flags)
    out = Output(flags.out, force=True).path
    datagen = settle(out, flags.variant, flags.nodes, flags.seed, network)
    totals = generate(out, datagen, network, flags.positions, Machines(flags.concurrency, flags.scheduler))
    report(f"{flags.out}: {totals}")


def _fit(flags: Namespace) -> None:
    parent = None if flags.eval in (None, HANDWRITTEN) else load_network(flags.eval)
    files = [Path(path) for name in flags.files for path in ([name] if Path(name).is_dir() else expand([name]))]
    out = Output(flags.out, force=flags.force, reads=Inputs([*files, parent and flags.eval]))
    report(load_trainer()(files, out.path, _config(flags), parent, out.write))


def _loop(argv: list[str]) -> None:
    flags = loop_parser().parse_args(argv)
    if flags.keep and flags.keep < flags.window:
        raise UsageError(f"--keep {flags.keep} would delete games that --window {flags.window} learns from")
    plan = Plan(
        variant=flags.variant,
        seed=flags.seed,
        first=_network(flags),
        generations=None if flags.forever else flags.generations,
        positions=flags.positions,
        nodes=flags.nodes,
        window=flags.window,
        keep=flags.keep or (max(KEPT_FOREVER, flags.window) if flags.forever else None),
        config=_config(flags),
        gate=Gate(flags.match_nodes, flags.tc, flags.games),
        machines=Machines(flags.concurrency, flags.scheduler),
    )
    plan.gate.check()
    load_trainer()  # refuses now, and not after the games
    run, has_chosen_first = Run(flags.out, plan), flags.eval is not None
    build = run.prepare(has_chosen_first)
    if is_running_from(build):
        run.complete(has_chosen_first)
    else:
        hand_over_to(build, argv)
