"""The zip and the Windows wheel under Wine. pytest itself runs inside it, so that the pipes and jobs are Windows'."""

import shutil
import subprocess
import zipfile

import pytest

from tests.adapters.support import PATIENCE
from tests.platforms.support import BENCH, LIGHT, PRODUCT, tools_for_tests
from tools.dist.toolchain import CHECKOUT, NEWEST_PYTHON, OLDEST_PYTHON, PROJECT, cpython
from tools.dist.wheels import build_wheel
from tools.dist.windows_zip import build_zip, imported_libraries
from tools.dist.wine import Wine, windows_path

pytestmark = pytest.mark.platforms
# What every Windows 10 has, besides the sets whose names begin with `api-ms-win-`.
SYSTEM_LIBRARIES = "advapi32 bcrypt crypt32 iphlpapi kernel32 ntdll ole32 oleaut32 pdh powrprof propsys psapi rpcrt4"
SYSTEM_LIBRARIES += " shell32 user32 version winmm ws2_32"


@pytest.fixture(scope="module")
def wine():
    with Wine() as started:
        yield started


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zip") / "将棋 ソフト"
    with zipfile.ZipFile(build_zip()) as archive:
        archive.extractall(folder)
    (root,) = folder.iterdir()
    return root


@pytest.fixture
def run_in_wine(wine, run_suite, tmp_path):
    def run(python, version, program, arguments):
        packages = windows_path(tools_for_tests("windows", version))
        arguments = [*arguments, "--basetemp", windows_path(tmp_path / "inner")]
        run_suite(["wine", python], *arguments, program=windows_path(program), packages=packages, env=wine.environment)

    return run


def run(wine, *command, text="", **variables):
    how = {"env": wine.environment | variables, "timeout": PATIENCE, "encoding": "utf-8", "errors": "replace"}
    return subprocess.run(["wine", *command], input=text, capture_output=True, **how)


@pytest.mark.parametrize(
    "tests",
    [
        pytest.param([BENCH, "tests/platforms/test_system.py"], id="signatures"),
        pytest.param([PRODUCT], id="product"),
        pytest.param(["tests/protocol/test_pipes.py", "-k", "not untidy"], id="pipes"),
        pytest.param(
            ["tests/protocol", "tests/adapters/test_xboard.py", *LIGHT], id="protocol", marks=pytest.mark.slow
        ),
    ],
)
def test_the_zip_passes(tests, unpacked, run_in_wine):
    run_in_wine(unpacked / "runtime" / "python.exe", NEWEST_PYTHON, unpacked / "henka", tests)


@pytest.mark.slow
def test_the_wheel_passes_on_the_oldest_python(wine, run_in_wine, tmp_path):
    home = tmp_path / "Python 将棋"
    shutil.copytree(
        cpython("win-64", OLDEST_PYTHON), home, ignore=shutil.ignore_patterns("*.pdb", "ucrtbase.dll", "api-*")
    )
    python = home / "python.exe"
    wheel = windows_path(build_wheel("windows-x86_64"))
    for step in (["ensurepip"], ["pip", "install", "--no-index", "--no-deps", wheel]):
        assert run(wine, python, "-m", *step).returncode == 0
    dependencies = windows_path(tools_for_tests("windows", OLDEST_PYTHON))
    (home / "Lib" / "site-packages" / "dependencies.pth").write_text(dependencies, encoding="cp932")
    run_in_wine(python, OLDEST_PYTHON, home / "Scripts" / "henka", [BENCH, PRODUCT, "tests/protocol"])

    shutil.copy(CHECKOUT / "engine.py", tmp_path)
    assert "bestmove" in run(wine, python, windows_path(tmp_path / "engine.py"), text="go depth 2\n").stdout


def test_the_zip_ignores_another_python(wine, unpacked, tmp_path):
    (tmp_path / "threading.py").write_text("raise SystemExit('the wrong library')\n", encoding="utf-8")
    elsewhere = dict.fromkeys(["PYTHONHOME", "PYTHONPATH"], windows_path(tmp_path))
    assert "usiok" in run(wine, unpacked / "henka.exe", text="usi\n", **elsewhere).stdout


def test_a_launcher_without_its_runtime_says_so(wine, unpacked, tmp_path):
    done = run(wine, shutil.copy(unpacked / "henka-shogi.exe", tmp_path))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "Unpack the whole zip" in done.stderr


def test_the_zip_has_every_library_that_windows_lacks(unpacked):
    """Wine has more than Windows does, such as the Visual C++ runtime, so running proves too little."""
    binaries = [path for path in unpacked.rglob("*") if path.suffix in (".exe", ".dll", ".pyd")]
    needed = {name for path in binaries for name in imported_libraries(path) if not name.startswith("api-ms-win-")}
    at_hand = {path.name.lower() for path in unpacked.glob("runtime/*.dll")}
    assert needed - at_hand <= {f"{name}.dll" for name in SYSTEM_LIBRARIES.split()}


def test_the_zip_has_its_programs_and_licences(unpacked):
    assert {path.stem for path in unpacked.glob("*.exe")} == PROJECT["scripts"].keys()
    licensed = {path.parent.name.rsplit("-", 1)[0] for path in unpacked.glob("licences/*/*")}
    assert licensed >= {"python", "openssl", "vc14_runtime", *(name.split(">")[0] for name in PROJECT["dependencies"])}


def test_the_zip_has_every_file_of_the_product(unpacked):
    shipped = unpacked / "runtime" / "packages" / "henka"
    sources = [path for layer in ("engine", "protocol", "adapters") for path in (CHECKOUT / layer).rglob("*")]
    wanted = [path for path in sources if path.is_file() and path.suffix not in (".pyc", ".so", ".pyd")]
    assert [path for path in wanted if not (shipped / path.relative_to(CHECKOUT)).exists()] == []
