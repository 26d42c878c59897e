"""What the engine and the build ask of this system."""

import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from henka.engine import InvalidNetworkError
from henka.engine.network import load_network
from henka.engine.system import cache_directory, data_directory, largest_table_megabytes
from tests.driver import posix_only


@pytest.fixture
def no_chosen_folders(monkeypatch):
    for name in ("XDG_CACHE_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name)


@pytest.mark.parametrize(
    ("platform", "cache", "data"),
    [
        ("linux", ".cache/henka", ".local/share/henka"),
        ("darwin", "Library/Caches/henka", "Library/Application Support/henka"),
        ("win32", "Local/henka/Cache", "Local/henka/Data"),
    ],
)
def test_each_system_has_its_own_folders(platform, cache, data, tmp_path, monkeypatch, no_chosen_folders):
    for name, folder in {"HOME": tmp_path, "USERPROFILE": tmp_path, "LOCALAPPDATA": tmp_path / "Local"}.items():
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setattr(sys, "platform", platform)
    assert (cache_directory(), data_directory()) == (tmp_path / cache, tmp_path / data)


@pytest.mark.parametrize("directory", [cache_directory, data_directory])
def test_a_user_without_a_home_is_told_what_to_set(directory, monkeypatch, no_chosen_folders):
    for name in ("HOME", "USERPROFILE", "HOMEPATH", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(os, "getuid", lambda: 2**31 - 7, raising=False)
    with pytest.raises(OSError, match=r"no home folder; set (HOME|LOCALAPPDATA) or XDG_"):
        directory()


def test_loading_the_core_imports_nothing_heavy():
    probe = "import sys; old = set(sys.modules); import henka.engine.core; print(*set(sys.modules) - old)"
    loaded = subprocess.run([sys.executable, "-P", "-c", probe], capture_output=True, text=True, check=True).stdout
    assert "henka.engine.core._plain" in loaded.split()
    assert not {"inspect", "ctypes"} & set(loaded.split())


def test_the_largest_table_fits_in_memory():
    assert 16 <= largest_table_megabytes() < psutil.virtual_memory().total >> 20


@posix_only
def test_a_folder_given_as_a_network_leaks_no_descriptor(tmp_path):
    before = psutil.Process().num_fds()
    for _ in range(20):
        with pytest.raises(InvalidNetworkError, match="cannot read the network"):
            load_network(tmp_path)
    assert psutil.Process().num_fds() < before + 10


@posix_only
@pytest.mark.parametrize(("compiler", "cause"), [("no-such-cc", "install GCC or Clang"), ("true", "set CC to")])
def test_without_a_compiler_the_build_stops_with_one_line(compiler, cause, tmp_path):
    command = [sys.executable, "setup.py", "bdist_wheel", "--dist-dir", tmp_path]
    how = {"cwd": Path(__file__).parents[2], "env": os.environ | {"CC": compiler}}
    done = subprocess.run(command, capture_output=True, text=True, **how)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr
