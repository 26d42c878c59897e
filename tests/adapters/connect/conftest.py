from types import SimpleNamespace

import pytest

from henka.adapters.connect import session
from henka.adapters.connect.command import main
from henka.engine.records import read_records
from tests.adapters.check.support import PATIENT
from tests.adapters.connect.stand_in import PASSWORD, serving
from tests.adapters.engines.support import mock
from tests.adapters.support import PATIENCE


@pytest.fixture
def connect(tmp_path, monkeypatch, capsys):
    """Run `henka connect` against scripts. `engine` is a fault of the mock engine, or a list of Henka's settings."""
    monkeypatch.setattr(session, "FIRST_PAUSE", 0.01)
    monkeypatch.chdir(tmp_path)

    def connect(*scripts, words=(), engine="", status=0):
        monkeypatch.setenv("HENKA_PASSWORD", PASSWORD)
        if isinstance(engine, str):
            program, *arguments = mock(engine)
            engine = [f"cmd={program}", *(f"arg={word}" for word in arguments), "ponder=off"]
        common = ["--user", "me", "--out", "out", "--log", "log", "--timeout", str(PATIENCE), *PATIENT]
        with serving(*scripts) as address:
            ended = main([address, *common, *words, "--engine", *engine])
        out, err = capsys.readouterr()
        assert ended == status, err
        paths = sorted((tmp_path / "out").iterdir(), key=lambda path: (path.name[:15], len(path.name)))
        log = (tmp_path / "log").read_text(encoding="utf-8")
        assert "s3cret" not in "".join([out, err, log, *(path.read_text(encoding="utf-8") for path in paths)])
        told = [line.partition(" < ")[2] for line in log.splitlines() if " < " in line and " server < " not in line]
        records = [record for path in paths for record in read_records(path)]
        return SimpleNamespace(out=out, err=err, told=told, paths=paths, records=records)

    return connect
