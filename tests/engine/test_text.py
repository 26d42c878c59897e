import pytest

from henka.engine.text import decode_text, quoted


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"])
@pytest.mark.parametrize(
    "text", ["", "startpos moves 7g7f\r\n", "先手：羽生\n手合割：平手\n", "▲７六歩\n△３四歩\n" * 20]
)
def test_a_file_reads_the_same_in_every_encoding_that_users_have(text, encoding):
    assert decode_text(text.encode(encoding)) == text


def test_valid_utf_8_is_never_taken_for_shift_jis():
    assert decode_text("N+é\nPI\n+\n+7776FU\n".encode()).startswith("N+é")


def test_a_quotation_is_readable_short_and_on_one_line():
    assert quoted("７六歩\n\x1b") == "'７六歩\\n\\x1b'"
    assert len(quoted("x" * 1000)) == 42
