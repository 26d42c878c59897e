"""Puts the site together: index.html, the service worker, and a folder that is named by the release's content."""

import hashlib
import importlib.metadata
import json
import posixpath
import re
import shutil
import sysconfig
from pathlib import Path

from henka.adapters.web.board.positions import describe_position
from henka.adapters.web.board.variants import ASSETS
from henka.adapters.web.site.host import Host
from henka.engine import VARIANTS, Board
from tools.dist.toolchain import CHECKOUT, WORK, emptied
from tools.dist.wheels import build_sdist

from .packs import Files, build_packs
from .pyodide import VERSION, fetch_pyodide

SITE = CHECKOUT / "dist" / "site"
_WORK = WORK / "site"
_ENTRY = "site/start.js"
_SERVICE_WORKER = "site/workers/service-worker.js"
_RELEASE = '{ folder: "", files: [] }'
# A worker takes its policy from the host's headers, so this is the page's alone.
_POLICY = "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'"


def _assets() -> Files:
    paths = (path for path in ASSETS.rglob("*.*") if path.stem != "door")
    return {path.relative_to(ASSETS).as_posix(): path.read_bytes() for path in paths}


def _loader(pyodide: Path) -> bytes:
    """It gains a list of Pyodide's further packages, which is empty."""
    lock = {"info": json.loads((pyodide / "pyodide-lock.json").read_bytes())["info"], "packages": {}}
    script = re.sub(r"//# sourceMappingURL=.*", "", (pyodide / "pyodide.mjs").read_text("utf-8"))
    return f"{script}\nexport const lockFileContents = {json.dumps(lock)};\n".encode()


def _licences(pyodide: Path) -> str:
    package, chardet = json.loads((pyodide / "package.json").read_bytes()), importlib.metadata.distribution("chardet")
    texts = [f"Pyodide {VERSION} is under the {package['license']}. Its source is at {package['homepage']}."]
    texts += ["It contains CPython.", Path(sysconfig.get_path("stdlib"), "LICENSE.txt").read_text("utf-8")]
    texts += [f"chardet {chardet.version}", *(each.read_text() for each in chardet.files or [] if "LICEN" in each.name)]
    return "\n\n".join(texts)


def _built(packs: Files, source: str) -> str:
    built = {
        "setup": Host("games").api.setup(),
        "starts": {variant: describe_position(Board(variant)) | {"moves": []} for variant in VARIANTS},
        "packs": {name: len(content) for name, content in packs.items()},
        "source": source,
    }
    return json.dumps(built, separators=(",", ":")).replace("<", "\\u003c")


def _first_modules(files: Files) -> list[str]:
    """Return those that draw the first board. Named at once, they arrive together, and not level by level."""
    modules = [_ENTRY, *(name for name in sorted(files) if re.fullmatch(r"games/\w+/index.js", name))]
    for module in modules:
        for path in re.findall(r'^import .* from "(.*)";', files[module].decode(), re.MULTILINE):
            if (name := posixpath.normpath(f"{module}/../{path}")) not in modules:
                modules.append(name)
    return modules


def _page(template: str, folder: str, files: Files, built: str) -> str:
    head = [
        '<link rel="stylesheet" href="site/site.css">',
        *(f'<link rel="modulepreload" href="{name}">' for name in _first_modules(files)),
        f'<script type="application/json" id="built">{built}</script>',
        f'<script type="module" src="{_ENTRY}"></script>',
    ]
    page = template.replace('<script type="module" src="main.js"></script>', "\n    ".join(head))
    page = page.replace("<title>", f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n    <title>')
    return re.sub(r'\b(href|src)="', rf'\1="{folder}/', page)


def build_site() -> Path:
    pyodide = fetch_pyodide(_WORK)
    packs, source = build_packs(pyodide, _WORK), build_sdist()
    files = _assets() | {f"packs/{name}.bin": content for name, content in packs.items()}
    files["pyodide.js"], built = _loader(pyodide), _built(packs, source.name)
    digest = hashlib.sha256(Path(__file__).read_bytes() + built.encode())
    for name in sorted(files):
        digest.update(name.encode() + files[name])
    folder = f"release-{digest.hexdigest()[:12]}"
    template, service_worker = (files.pop(name).decode() for name in ("index.html", _SERVICE_WORKER))
    site = {f"{folder}/{name}": content for name, content in files.items()} | {
        "index.html": _page(template, folder, files, built).encode(),
        "service-worker.js": service_worker.replace(
            _RELEASE, json.dumps({"folder": folder, "files": sorted(files)})
        ).encode(),
        "licences.txt": _licences(pyodide).encode(),
        source.name: source.read_bytes(),
    }
    draft = emptied(_WORK / "whole")
    for name, content in site.items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).write_bytes(content)
    shutil.rmtree(SITE, ignore_errors=True)
    SITE.parent.mkdir(exist_ok=True)
    return Path(shutil.move(draft, SITE))
