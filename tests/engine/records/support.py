import random

from henka.engine import Board
from henka.engine.records import Ending, Line, Ply, Record, format_record, parse_records

SHOGI = Board("shogi").sfen()
# Sente may drop a second pawn on the file, leave the king to the rook, or mate with a pawn.
FOUL_DIAGRAM = """\
後手の持駒：なし
  ９ ８ ７ ６ ５ ４ ３ ２ １
+---------------------------+
| ・ ・ ・ ・v飛 ・ ・v桂v玉|一
| ・ ・ ・ ・ ・ ・ ・ ・ ・|二
| ・ ・ ・ ・ ・ ・ ・ 金 ・|三
| ・ ・ ・ ・ ・ ・ ・ ・ ・|四
| ・ ・ ・ ・ ・ ・ ・ ・ ・|五
| ・ ・ ・ ・ ・ ・ ・ ・ ・|六
| 歩 ・ ・ ・ ・ ・ ・ ・ ・|七
| ・ ・ ・ ・ 銀 ・ ・ ・ ・|八
| ・ ・ ・ ・ 玉 ・ ・ ・ ・|九
+---------------------------+
先手の持駒：歩十二
"""
FOUL_POSITION = "4r2nk/9/7G1/9/9/9/P8/4S4/4K4 b 12P 1"

KIF = """\
# 見本
開始日時：2024/3/9(土) 9:05
棋戦：春の大会
振り駒：歩三枚
手合割：平手
先手：山田　花子
後手：John Doe
手数----指手---------消費時間--
*対局前
   1 ７六歩(77)   ( 0:03/00:00:03)
   2 ３四歩(33)   ( 1:05/00:01:05)+
*一行目
*
*三行目
&しおり
   3 ２二角成(88) ( 0:10/00:00:13)
   4 同　銀(31)   ( 0:01/00:01:06)+
   5 ４五角打     ( 0:02/00:00:15)
   6 投了         ( 0:30/00:01:36)
*早い
まで5手で先手の勝ち

変化：4手
   4 同　飛(82)   ( 0:04/00:01:09)

変化：2手
   2 ８四歩(83)   ( 0:01/00:00:01)
   3 ２六歩(27)   ( 0:01/00:00:04)+

変化：3手
   3 ６八銀(79)   ( 0:01/00:00:04)
   4 千日手       ( 0:00/00:00:01)
"""
KI2 = """\
先手：山田　花子
後手：John Doe

▲７六歩    △３四歩    ▲２二角成  △同　銀
*角換わり
▲５八金右  △５二金左
まで6手で後手の勝ち

変化：   5手
▲５八金左
"""
CSA = """\
V2.2
N+Hanako, Yamada
N-山田　太郎
$EVENT:Spring: round 1
$START_TIME:2024/03/09 09:05:00
PI
+
+7776FU,T3
'*good, isn't it
-3334FU
T1.5
+8822UM,T10,'** 120 -3122GI
%TORYO,T30
"""
PGN = """\
[Event "Spring \\"open\\""]
[White "山田　花子"]
[Black "John Doe"]
[Result "0-1"]
[Variant "bario"]

{before} 1. c3c4! {+0.25/9 0.061s [%clk 0:00:01.989]} g7g6 $2 (1... b7b6 ;a remark
2. h3h4 (2. h2c2r)) 2. h2c2r {[%emt 0:01:05] [%eval 0.3]} 0-1
"""
SAMPLES = {"kif": KIF, "ki2": KI2, "csa": CSA, "pgn": PGN}


def read(text, variant="shogi"):
    (record,) = parse_records(text, variant)
    return record


def write(record, format):
    warnings = []
    return format_record(record, format, warnings.append), warnings


def tree(line):
    """Spell a line's moves, with each variation in brackets after the move that it replaces."""
    words = []
    for fork in [*line.plies, line.ending]:
        words += [getattr(fork, "move", ""), *(f"({tree(variation)})" for variation in fork.variations)]
    return " ".join(filter(None, words))


def random_line(board, generator, length, notes=dict, forks=0.0):
    line = Line()
    while len(line.plies) < length and not board.outcome():
        ply = Ply(generator.choice(sorted(map(str, board.legal_moves))), **notes())
        while generator.random() < forks:
            variation = random_line(board, generator, generator.randint(1, 4), notes, forks / 2)
            # Both are other spellings of a tree that has them elsewhere.
            if variation.moves[0] != ply.move and not variation.plies[0].variations:
                ply.variations.append(variation)
        line.plies.append(ply)
        board.push(ply.move)
    if outcome := board.outcome():
        line.ending = Ending(outcome.result(), outcome.reason)
    for _ in line.plies:
        board.pop()
    return line


def random_record(variant, seed, length=80, start="startpos", **options):
    board = Board(variant, start)
    line = random_line(board, random.Random(seed), length, **options)
    return Record(line.plies, ending=line.ending, variant=variant, start=board.sfen())
