"""The speed of short searches on several threads when Python deepens them, and when the core does, as in self-play."""

import argparse
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from henka.engine import Board, Limits, SearchControl, Searcher
from henka.engine.core import TranspositionTable, Worker
from henka.engine.network import network_variants, shipped_network

HASH_MEGABYTES = 1
NO_LIMIT = 1_000_000_000
GAMES = 20
PLIES = 60
ROUNDS = 5


def game_of(variant: str, number: int, nodes: int) -> list[Board]:
    board, searcher, boards = Board(variant), Searcher(HASH_MEGABYTES), []
    move = board.legal_moves[number]
    while move and len(boards) < PLIES:
        board.push(move)
        boards.append(Board(variant, board.sfen()))
        move = searcher.search(board, Limits(nodes=nodes)).move
    return boards[:-1]


def in_python(variant: str, game: list[Board], nodes: int) -> int:
    searcher = Searcher(HASH_MEGABYTES)
    return sum(searcher.search(board, Limits(nodes=nodes)).nodes for board in game)


def in_the_core(variant: str, game: list[Board], nodes: int) -> int:
    worker, table, signals = Worker(), TranspositionTable(HASH_MEGABYTES), SearchControl()._signals
    network, policy = shipped_network(variant).weights, shipped_network(variant).extras.policy
    worker.clear()
    table.clear()
    searched = 0
    for board in game:
        table.begin_search()
        worker.load(board._game, table, signals, NO_LIMIT, NO_LIMIT, (0, 0), network, policy)
        worker.fixed_node_search(nodes, [])
        searched += worker.nodes()
    return searched


def compare(variant: str, nodes: int, threads: int) -> float:
    games = [game_of(variant, number, nodes) for number in range(GAMES)]

    def speed(loop: Callable[[str, list[Board], int], int]) -> float:
        started = time.perf_counter()
        with ThreadPoolExecutor(threads) as pool:
            return sum(pool.map(lambda game: loop(variant, game, nodes), games)) / (time.perf_counter() - started)

    return median(speed(in_the_core) / speed(in_python) for _ in range(ROUNDS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=1000)
    parser.add_argument("--threads", type=int, default=2)
    flags = parser.parse_args()
    for variant in network_variants():
        print(f"{variant}: the core's loop is {compare(variant, flags.nodes, flags.threads):.2f} times as fast")


if __name__ == "__main__":
    main()
