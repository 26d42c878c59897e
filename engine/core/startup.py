"""What the loader calls before anything else."""

import cython

if not cython.compiled:
    from .bitboard import prepare_bitboards
    from .encoding import prepare_keys
    from .features import prepare_features
    from .intrinsics import cpu_runs_avx2_build
    from .more10_position import prepare_more10
    from .selectivity import prepare_reductions
    from .shogi_evaluation import prepare_shogi_evaluation
    from .shogi_moves import prepare_move_writer
    from .shogi_position import prepare_piece_sets, prepare_posts

tables_are_ready = cython.declare(cython.bint, False)


def supports_avx2() -> bool:
    return bool(cpu_runs_avx2_build())


def prepare_tables() -> None:
    global tables_are_ready
    if tables_are_ready:
        return
    prepare_keys()
    prepare_bitboards()
    prepare_piece_sets()
    prepare_posts()
    prepare_move_writer()
    prepare_shogi_evaluation()
    prepare_features()
    prepare_more10()
    prepare_reductions()
    tables_are_ready = True
