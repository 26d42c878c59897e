from henka.engine import Board, SearchControl
from henka.engine.books.book_format import BookMove
from henka.engine.books.book_search import search_moves
from henka.engine.books.book_tree import BookTree


def after(variant, *moves):
    board = Board(variant)
    for move in moves:
        board.push(move)
    return board.sfen()


def scored(**scores):
    """Moves are named by their USI spelling after an underscore."""
    return [BookMove(name[1:], score=score) for name, score in scores.items()]


def scores_in(moves):
    return {entry.move: entry.score for entry in moves}


def test_the_likeliest_positions_come_first_and_poor_moves_are_only_expected():
    tree = BookTree(Board("shogi"), plies=9, margin=100)
    tree.add(after("shogi"), scored(_1g1f=-90, _7g7f=50, _2g2f=20))
    assert [task.position for task in tree.next_round()] == [after("shogi", move) for move in ("7g7f", "2g2f", "1g1f")]
    assert scores_in(tree.positions()[after("shogi")]) == {"7g7f": 50, "2g2f": 20}


def test_a_refuted_move_leaves_the_book_but_optimism_costs_nothing():
    tree = BookTree(Board("shogi"), plies=9, margin=100)
    tree.add(after("shogi"), scored(_7g7f=50, _2g2f=50, _5g5f=50, _6g6f=50))
    for move, reply in [("7g7f", 30), ("2g2f", 30), ("5g5f", 430)]:
        tree.add(after("shogi", move), scored(_3c3d=reply))
    assert scores_in(tree.positions()[after("shogi")]) == {"7g7f": 50, "2g2f": 50, "6g6f": 50}


def test_one_search_serves_a_position_and_its_mirror_image():
    tree = BookTree(Board("bario"), plies=2, margin=100)
    tree.add(after("bario"), scored(_2g2f=0, _8g8f=0))
    [task] = tree.next_round()
    tree.add(task.position, [BookMove("3a4bS", "2f2e")])
    assert not tree.next_round()
    assert tree.positions()[after("bario", "2g2f")] == [BookMove("3a4bS", "2f2e")]
    assert tree.positions()[after("bario", "8g8f")] == [BookMove("7a6bS", "8f8e")]


def test_a_search_scores_mirrored_moves_alike():
    scores = scores_in(search_moves(Board("bario"), 500, 99, SearchControl()))
    assert scores.keys() == set(map(str, Board("bario").legal_moves))
    assert scores["2g2f"] == scores["8g8f"]


def test_a_mate_outscores_all_and_ends_its_line():
    board = Board("shogi", "4k4/9/4P4/9/9/9/9/9/3K5 b G 1")
    moves = search_moves(board, 2000, 3, SearchControl())
    assert (len(moves), moves[0][:3]) == (3, ("G*5b", "", 29_999))
    tree = BookTree(board, plies=9, margin=100)
    tree.add(board.sfen(), moves[:1])
    assert not tree.next_round()
