"""Reads and writes the board and the tallies of a position's text, a character at a time."""

from cython import cast, compiled, declare, int as i32, p_char, pointer, size_t, sizeof, uchar as u8, uint as u32

from henka.engine.core.constants import PIECES, SQUARES
from henka.engine.core.native import memset, native_class, native_inline
from henka.engine.core.native.memory import require


@native_inline
def put_number(out: pointer[u8], number: u8) -> pointer[u8]:
    if number >= 10:
        if number >= 100:
            out[0] = ord("0") + number // 100
            out += 1
        out[0] = ord("0") + number // 10 % 10
        out += 1
    out[0] = ord("0") + number % 10
    return out + 1


@native_class
class FenFields:
    """Boards and tallies are bytes, as `Game` takes them."""

    files = declare(i32)
    ranks = declare(i32)
    squares = declare(u8[SQUARES])
    # By piece: its letter, and whether a plus stands before that. And the pieces, by the same two.
    letters = declare(u8[PIECES])
    pluses = declare(u8[PIECES])
    pieces = declare(u8[128][2])
    fault = declare(object)

    def __cinit__(self, rows: list, symbols: dict, fault: object) -> None:  # type: ignore[type-arg]
        """`fault` makes an exception of a message, and of the users' texts that its braces stand for."""
        count = sum([len(row) for row in rows])
        require(0 < count <= SQUARES and count == len(rows) * len(rows[0]), "no such board")
        for place, square in enumerate([square for row in rows for square in row]):
            require(0 <= square < count, "no such square")
            self.squares[place] = square
        for piece, symbol in symbols.items():
            require(0 < piece < PIECES and symbol.isascii(), "no such piece")
            self.letters[piece] = ord(symbol[len(symbol) - 1])
            self.pluses[piece] = symbol.startswith("+")
            self.pieces[self.pluses[piece]][self.letters[piece]] = piece
        self.files, self.ranks, self.fault = len(rows[0]), len(rows), fault

    if not compiled:
        __init__ = __cinit__

    def read_board(self, game: object, text: str) -> bytes:
        ranks = text.count("/") + 1
        if ranks != self.ranks:
            raise self.fault(f"a {game} board has {self.ranks} ranks, not {ranks}")
        board = declare(u8[SQUARES])
        memset(board, 0, sizeof(board))
        length: size_t = len(text)
        at: size_t = 0
        row: i32 = 0
        file: size_t = 0
        while row < self.ranks:
            begin: size_t = at
            letter: u32 = ord(text[at]) if at < length else ord("/")
            at += 1
            if ord("1") <= letter <= ord("9"):
                file += letter - ord("0")
            elif letter == ord("/"):
                if file != cast(size_t, self.files):
                    message = f"row {row + 1} of the board, {{}}, does not have {self.files} squares"
                    raise self.fault(message, text.split("/")[row])
                row += 1
                file = 0
            else:
                if letter == ord("+") and at < length and text[at] != "/":
                    letter = ord(text[at])
                    at += 1
                piece: u8 = self.pieces[at - begin - 1][letter] if letter < 128 else 0
                if not piece:
                    raise self.fault("unknown piece {} on the board", text[begin:at])
                if file < cast(size_t, self.files):
                    board[self.squares[row * self.files + file]] = piece
                file += 1
        return cast(p_char, board)[: self.files * self.ranks]

    def read_tally(self, text: str, field: object, kinds: str) -> bytes:
        """`kinds` has the letters that may occur, in upper case."""
        tally = declare(u8[PIECES])
        memset(tally, 0, sizeof(tally))
        length: size_t = 0 if text == "-" else len(text)
        at: size_t = 0
        while at < length:
            count: u32 = 0
            letter: u32 = ord(text[at])
            while count < 10 and at + 1 < length and ord("0") + (count == 0) <= letter <= ord("9"):
                count = 10 * count + letter - ord("0")
                at += 1
                letter = ord(text[at])
            piece: u8 = self.pieces[0][letter] if letter < 128 else 0
            if not piece or chr(letter & ~32) not in kinds:
                raise self.fault(f"unexpected {{}} in the {field} field {{}}", chr(letter), text)
            tally[piece] += count or 1
            if tally[piece] > 99:
                raise self.fault(f"too many pieces in the {field} field {{}}", text)
            at += 1
        return cast(p_char, tally)[:PIECES]

    def write_board(self, board: bytes, /) -> str:
        require(len(board) == self.files * self.ranks, "wrong board size")
        pieces: pointer[u8] = board
        text = declare(u8[3 * SQUARES])
        out: pointer[u8] = text
        row: i32
        file: i32
        for row in range(self.ranks):
            vacant: u8 = 0
            for file in range(self.files):
                piece: u8 = pieces[self.squares[row * self.files + file]]
                if piece:
                    out = self.put_piece(put_number(out, vacant) if vacant else out, piece)
                vacant = 0 if piece else vacant + 1
            if vacant:
                out = put_number(out, vacant)
            out[0] = ord("/")
            out += 1
        return cast(p_char, text)[: max(0, out - cast(pointer[u8], text) - 1)].decode("ascii")

    def write_tally(self, tally: bytes, order: bytes) -> str:
        """`order` lists the pieces to write."""
        length: size_t = len(order)
        require(len(tally) == PIECES and length <= PIECES, "wrong tally size")
        counts: pointer[u8] = tally
        pieces: pointer[u8] = order
        text = declare(u8[5 * PIECES])
        out: pointer[u8] = text
        index: size_t
        for index in range(length):
            count: u8 = counts[pieces[index] % PIECES]
            if count:
                out = self.put_piece(put_number(out, count) if count > 1 else out, pieces[index])
        return cast(p_char, text)[: out - cast(pointer[u8], text)].decode("ascii") or "-"

    @native_inline
    def put_piece(self, out: pointer[u8], piece: u8) -> pointer[u8]:
        out[0] = ord("+")
        out += self.pluses[piece % PIECES]
        out[0] = self.letters[piece % PIECES]
        return out + 1
