"""`henka train`."""

from argparse import Namespace

from henka.adapters.common.arguments import UsageError
from henka.adapters.common.errors import CommandError, describe_os_error
from henka.adapters.common.interruption import Interrupted, Interruption
from henka.engine import InvalidNetworkError
from henka.engine.network import LoadedNetwork, load_network, shipped_network
from henka.engine.training.game_file import HANDWRITTEN, DatagenConfig, GameFileError

from .config import TrainingConfig, load_trainer
from .files import report, say
from .flags import fit_parser, loop_parser, self_play_parser
from .gate import Gate
from .generations import Plan, Run
from .self_play import Machines, generate, name_of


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
        _loop(loop_parser().parse_args(argv))


def _network(flags: Namespace) -> LoadedNetwork | None:
    if flags.eval == HANDWRITTEN:
        return None
    network = shipped_network(flags.variant) if flags.eval is None else load_network(flags.eval)
    if network.variant != flags.variant:
        raise UsageError(f"{flags.eval} is a network for {network.variant}, not {flags.variant}")
    return network


def _config(flags: Namespace) -> TrainingConfig:
    return TrainingConfig(flags.width, flags.epochs, flags.seed)


def _self_play(flags: Namespace) -> None:
    network = _network(flags)
    datagen = DatagenConfig(flags.variant, flags.nodes, flags.seed, name_of(network))
    totals = generate(flags.out, datagen, network, flags.positions, Machines(flags.concurrency, flags.scheduler))
    report(f"{flags.out}: {totals}")


def _fit(flags: Namespace) -> None:
    parent = None if flags.eval in (None, HANDWRITTEN) else load_network(flags.eval)
    report(load_trainer()(flags.files, flags.out, _config(flags), parent))


def _loop(flags: Namespace) -> None:
    plan = Plan(
        variant=flags.variant,
        seed=flags.seed,
        first=_network(flags),
        generations=flags.generations,
        positions=flags.positions,
        nodes=flags.nodes,
        window=flags.window,
        config=_config(flags),
        gate=Gate(flags.tc, flags.games),
        machines=Machines(flags.concurrency, flags.scheduler),
    )
    plan.gate.check()
    Run(flags.out, plan).complete(has_chosen_first=flags.eval is not None)
