"""A real `henka play`, and a match for it to show."""

import contextlib
import http.client
import json
import os
import subprocess
import sys
from urllib.parse import urlsplit

import psutil

HENKA = [sys.executable, "-P", "-m", "henka.adapters.cli"]
MARKUP_NAME = "<img src=x onerror=alert(1)>"
RESET_POSITION = "4k3u/9/2+r6/9/9/9/9/1+B7/U3K4 b - 1 Gs"


class Server:
    def __init__(self, process):
        self.process = process
        self.url = process.stdout.readline().strip()
        self.port = urlsplit(self.url).port

    def request(self, method, path, body=None, headers=None):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response, response.read()

    def ask(self, route, **question):
        response, body = self.request("POST", f"/api/{route}", json.dumps(question))
        return response.status, json.loads(body.splitlines()[0])

    def engines(self):
        found = []
        for child in psutil.Process(self.process.pid).children():
            with contextlib.suppress(psutil.NoSuchProcess):
                if "henka.adapters.cli" in child.cmdline():
                    found.append(child)
        return found


@contextlib.contextmanager
def serving(*arguments, cache, browser=None):
    environment = os.environ | {"XDG_CACHE_HOME": str(cache)} | ({"BROWSER": str(browser)} if browser else {})
    command = [*HENKA, "play", "--port", "0", *([] if browser else ["--no-browser"]), *map(str, arguments)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, env=environment) as process:
        try:
            yield Server(process)
        finally:
            process.terminate()
            errors = process.communicate(timeout=60)[1]
    assert "Traceback" not in errors, errors


def run_match(folder, games):
    engines = ["--engine", "name=deep", "depth=3", "--engine", f"name={MARKUP_NAME}", "depth=1"]
    rules = ["--each", "tc=600+1", "--max-plies", "60", "--seed", "1", "--sprt", "elo0=0", "elo1=10"]
    command = [*HENKA, "match", *engines, *rules, "--games", str(games), "--out", str(folder)]
    subprocess.run(command, check=True, capture_output=True)


def records_of(folder):
    return [json.loads(line) for line in (folder / "games.jsonl").read_text().splitlines()]
