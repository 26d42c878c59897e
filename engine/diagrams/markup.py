"""SVG elements as text. They use no id or style sheet, so any number of pictures can share a page."""

import html
import itertools
import re
import unicodedata


def element(name: str, *children: str, **attributes: object) -> str:
    """`children` are markup. An attribute's underscores stand for hyphens, and None leaves it out."""
    spelled = "".join(
        f' {key.replace("_", "-")}="{escaped(str(round(value, 2) if isinstance(value, float) else value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    content = "".join(children)
    return f"<{name}{spelled}>{content}</{name}>" if content else f"<{name}{spelled}/>"


def escaped(words: str) -> str:
    """XML has no way to spell control characters, lone surrogates or U+FFFE and U+FFFF."""
    return html.escape(re.sub("[\0-\x1f\ud800-\udfff\ufffe\uffff]", " ", words))


def rectangle(x: float, y: float, width: float, height: float, **attributes: object) -> str:
    return element("rect", x=x, y=y, width=width, height=height, **attributes)


def stroke(path: str, colour: str, width: float, **attributes: object) -> str:
    rounded = {"stroke_linecap": "round", "stroke_linejoin": "round"}
    return element("path", d=path, fill="none", stroke=colour, stroke_width=width, **rounded, **attributes)


def placed(x: float, y: float, size: float, *parts: str) -> str:
    """Centre on a point what was drawn in a box of 100 by 100."""
    return element("g", *parts, transform=f"translate({x - size / 2:g} {y - size / 2:g}) scale({size / 100:g})")


def label(
    words: str, x: float, y: float, size: float, colour: str, anchor: str = "middle", **attributes: object
) -> str:
    """`y` is the height of the text's middle."""
    return element(
        "text", escaped(words), x=x, y=y + 0.36 * size, font_size=size, fill=colour, text_anchor=anchor, **attributes
    )


def shortened(words: str, ems: float) -> str:
    """Cut a text to about a width. The reader's font is not known, so each character is guessed generously."""
    widths = (1 if unicodedata.east_asian_width(each) in "WFA" or each.isupper() else 0.6 for each in words)
    ends = list(itertools.accumulate(widths))
    return words if not ends or ends[-1] <= ems else words[: sum(end <= ems - 1 for end in ends)] + "…"
