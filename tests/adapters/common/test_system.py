import pytest

from henka.adapters.common.system import windows


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"C:\engines\new.exe -t 2", [r"C:\engines\new.exe", "-t", "2"]),
        (
            r'"C:\Program Files\将棋\e.exe" --dir="D:\a b\" #1',
            [r"C:\Program Files\将棋\e.exe", "--dir=D:\\a b\\", "#1"],
        ),
        (r"\\server\O'Neill\e.exe", [r"\\server\O'Neill\e.exe"]),
    ],
)
def test_a_windows_command_keeps_its_backslashes(text, words):
    assert windows.split_command(text) == words


def test_an_open_quote_is_refused():
    with pytest.raises(ValueError, match="closing quotation"):
        windows.split_command('"C:\\a b')
