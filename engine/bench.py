"""A fixed search whose node count is the build's signature."""

import time
from collections.abc import Callable

from .analysis import Limits
from .board import Board
from .control import SearchControl
from .searcher import Searcher

__all__: list[str] = []

_DEPTHS = {"bario": 11, "more10": 10, "shogi": 12}
_POSITIONS = {
    "bario": [
        "startpos",
        "u1u1kuuuu/sus4u1/ppppppppp/9/9/9/PPPPPPPPP/1UB4US/UUU1KU1RU w - 1 2GS2N2Lrb2g2n2l",
        "un2k2n1/s+N+B2l3/p1s2pp1r/n1ppp4/8p/1gP3PP1/GP1PPP1RP/1GL2K2S/1U1B1S3 b G3P 1 Ll",
        "2s1k2g1/+Bs4ru1/p1plg2gp/1B1p1p3/P5l2/4U2PU/1SPnPLp1P/9/3K3G1 w 2PUnl5p 1 rs2n",
        "s1r3u1u/lsb1klg1g/1pp1ppppp/p2p5/8P/P1N6/1PPPPPPPR/S1LG1L1S1/U3KBG2 w - 1 N2n",
    ],
    "more10": [
        "startpos",
        "dk/ut/1T/T1/KD b - - 0 1",
        "tk/u1/Tu/U1/UK w - - 0 1",
        "1u/TT/dD/uU/k1 b - - 0 1",
        "Tu/2/Dt/u1/uK w - - 0 1",
    ],
    "shogi": [
        "startpos",
        "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w RGgsn5p 1",
        "8l/1l+R2P3/p2pBG1pp/kps1p4/Nn1P2G2/P1P1P2PP/1PS6/1KSG3+r1/LN2+p3L w Sbgn3p 124",
        "ln1g3nl/1r1sgk1b1/p1pp1sppp/1p2pp3/9/2PPP4/PPSG1PPPP/1B3S1R1/LN1GK2NL b - 19",
        "ln1g3nl/1ks1gr3/1ppp1sbpp/p3ppp2/7P1/P1P1P1P2/1P1PSP2P/1BK1GS1R1/LN1G3NL b - 29",
    ],
}


def run_bench(
    variant: str, depth: int | None, say: Callable[[str], None], control: SearchControl | None = None
) -> None:
    """Search the game's bench positions, one thread and a fresh table each, and `say` the figures line by line."""
    control = control or SearchControl()
    searcher = Searcher()
    nodes = 0
    seconds = 0.0
    for position in _POSITIONS[variant]:
        board = Board(variant, position)
        searcher.clear()
        started = time.perf_counter()
        found = searcher.search(board, Limits(depth=depth or _DEPTHS[variant]), control=control)
        seconds += time.perf_counter() - started
        if control._signals.should_stop():
            say("info string bench stopped")
            return
        say(f"{board.sfen()}: {found.move}, {found.nodes} nodes")
        nodes += found.nodes
    say(f"Total time (ms) : {round(1000 * seconds)}")
    say(f"Nodes searched  : {nodes}")
    say(f"Nodes/second    : {round(nodes / seconds)}")
