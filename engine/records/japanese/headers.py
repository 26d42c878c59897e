"""The names that KIF and CSA give to tags and handicaps, and their dates."""

import re
import unicodedata

from ...variant import get_variant
from ..movement import SHOGI

# Where two keys share a tag, the first is written.
KIF_TAGS = {
    "開始日時": "Date", "対局日": "Date", "終了日時": "EndDate", "棋戦": "Event", "場所": "Site", "表題": "Title",
    "戦型": "Opening", "持ち時間": "TimeLimit", "秒読み": "Byoyomi", "消費時間": "TimeSpent", "最大手数": "MaxMoves",
    "掲載": "Medium", "備考": "Note", "記録係": "Scorekeeper", "対局ID": "GameId", "記録ID": "RecordId",
    "先手省略名": "WhiteShortName", "後手省略名": "BlackShortName", "作品番号": "WorkNumber", "作品名": "WorkName",
    "作者": "Composer", "発表誌": "Publication", "発表年月": "PublicationDate", "出典": "Source", "手数": "Length",
    "完全性": "Soundness", "分類": "Category", "受賞": "Award",
}  # fmt: skip
CSA_TAGS = {
    "EVENT": "Event", "SITE": "Site", "START_TIME": "Date", "END_TIME": "EndDate", "OPENING": "Opening",
    "TIME_LIMIT": "TimeLimit", "TIME": "TimeSetting", "TIME+": "WhiteTimeSetting", "TIME-": "BlackTimeSetting",
    "MAX_MOVES": "MaxMoves", "JISHOGI": "ImpasseRule", "NOTE": "Note",
}  # fmt: skip
EVEN_GAME = "平手"
_HANDICAP_NAMES = {
    "香落ち": "lance", "右香落ち": "right-lance", "角落ち": "bishop", "飛車落ち": "rook", "飛香落ち": "rook-lance",
    "二枚落ち": "2-piece", "三枚落ち": "3-piece", "四枚落ち": "4-piece", "五枚落ち": "5-piece",
    "左五枚落ち": "left-5-piece", "六枚落ち": "6-piece", "左七枚落ち": "left-7-piece", "右七枚落ち": "right-7-piece",
    "八枚落ち": "8-piece", "十枚落ち": "10-piece",
}  # fmt: skip
STARTS = {EVEN_GAME: get_variant(SHOGI).start} | {
    name: get_variant(SHOGI).handicaps[ours] for name, ours in _HANDICAP_NAMES.items()
}
_START_SYNONYMS = {"左香落ち": "香落ち", "飛落ち": "飛車落ち", "飛車香落ち": "飛香落ち", "飛車角落ち": "二枚落ち"}
_CLOCK_TAGS = {"Date": "Time", "EndDate": "EndTime"}
_MOMENT = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日? *(?:(\d\d?)((?::\d\d){1,2}))?", re.ASCII)


def start_named(name: str) -> str | None:
    name = re.sub("落$", "落ち", name)
    return STARTS.get(_START_SYNONYMS.get(name, name))


def set_tag(tags: dict[str, str], names: dict[str, str], key: str, value: str) -> None:
    """Keep a header under its PGN name, with a date in PGN's form. Any other date stays as it is written."""
    if not value:
        return
    name = names.get(key, key)
    plain = re.sub(r"\(.\)", "", unicodedata.normalize("NFKC", value)) if name in _CLOCK_TAGS else ""
    if found := _MOMENT.fullmatch(plain):
        year, month, day, hour, rest = found.groups()
        tags[name] = f"{year}.{month:0>2}.{day:0>2}"
        if hour:
            tags[_CLOCK_TAGS[name]] = f"{hour:0>2}{rest}"
    else:
        tags[name] = value


def headers_of(tags: dict[str, str], names: dict[str, str]) -> dict[str, str]:
    """Undo `set_tag`."""
    tags = dict(tags)
    for date, clock in _CLOCK_TAGS.items():
        if re.fullmatch(r"\d{4}\.\d\d\.\d\d", tags.get(date, "")):
            has_clock = re.fullmatch(r"\d\d(:\d\d){1,2}", tags.get(clock, ""))
            tags[date] = tags[date].replace(".", "/") + (f" {tags.pop(clock)}" if has_clock else "")
    keys = {name: key for key, name in reversed(names.items())}
    return {keys.get(name, name): value for name, value in tags.items() if value}
