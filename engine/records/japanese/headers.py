"""The names that KIF and CSA give to tags, and their dates."""

import re
import unicodedata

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
_KIF_KEYS, _CSA_KEYS = ({name: key for key, name in reversed(tags.items())} for tags in (KIF_TAGS, CSA_TAGS))
_CLOCK_TAGS = {"Date": "Time", "EndDate": "EndTime"}
_WEEKDAY = re.compile(r"\(.\)")
_PGN_DATE, _PGN_TIME = re.compile(r"\d{4}\.\d\d\.\d\d"), re.compile(r"\d\d(:\d\d){1,2}")
_MOMENT = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日? *(?:(\d\d?)((?::\d\d){1,2}))?", re.ASCII)


def set_tag(tags: dict[str, str], names: dict[str, str], key: str, value: str) -> None:
    """Keep a header under its PGN name, with a date in PGN's form. Any other date stays as it is written."""
    if not value:
        return
    name = names.get(key, key)
    if name in _CLOCK_TAGS and (found := _MOMENT.fullmatch(_WEEKDAY.sub("", unicodedata.normalize("NFKC", value)))):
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
        if date in tags and _PGN_DATE.fullmatch(tags[date]):
            has_clock = clock in tags and _PGN_TIME.fullmatch(tags[clock])
            tags[date] = tags[date].replace(".", "/") + (f" {tags.pop(clock)}" if has_clock else "")
    keys = _KIF_KEYS if names is KIF_TAGS else _CSA_KEYS
    return {keys.get(name, name): value for name, value in tags.items() if value}
