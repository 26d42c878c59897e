"""All the kept games as one zip file, by which they go from one browser or machine to another."""

import base64
import io
import time
import zipfile
import zlib
from pathlib import PurePosixPath

from ..answers import Json, RequestError
from . import store
from .store import Store, is_game_file

LARGEST_ARCHIVE = 100 << 20
_EARLIEST_IN_ZIP = (1980, 1, 1, 0, 0, 0)
_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)


def pack(files: Store) -> Json:
    """`faults` tell of the games that could not be read. The bin is left out."""
    packed, faults = io.BytesIO(), []
    with zipfile.ZipFile(packed, "w") as archive:
        for entry in files.entries():
            changed = max(_EARLIEST_IN_ZIP, time.localtime(entry.changed // 10**9)[:6])
            try:
                archive.writestr(
                    zipfile.ZipInfo(f"{entry.id}.pgn", changed), files.read(entry.id), zipfile.ZIP_DEFLATED
                )
            except RequestError as error:
                faults.append(str(error))
    name = time.strftime("henka-games-%Y-%m-%d.zip")
    return {"name": name, "base64": base64.b64encode(packed.getvalue()).decode(), "faults": faults}


def unpack(files: Store, content: bytes) -> Json:
    """Count the games that were `added`, those that were `known`, and the `others` among the files."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            own = [member for member in members if is_game_file(_name(member))]
            _check(own)
            games = [
                (_name(each), archive.open(each).read(each.file_size), time.mktime((*each.date_time, 0, 0, -1)))
                for each in own
            ]
    except _FAULTS:
        raise RequestError("the zip file is damaged, cut short or encrypted") from None
    added = files.adopt(games)
    return {"added": added, "known": len(games) - added, "others": len(members) - len(games)}


def _name(member: zipfile.ZipInfo) -> str:
    return PurePosixPath(member.filename).name


def _check(members: list[zipfile.ZipInfo]) -> None:
    if not members:
        raise RequestError("this zip file is not from “Download all”; unpack it, and open a record of it")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise RequestError("the zip file is compressed in an unusual way; pack it with Deflate")
    store.check_room([member.file_size for member in members], [])
