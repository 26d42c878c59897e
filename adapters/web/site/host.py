"""What a worker's script calls. Only text and bytes cross between the two languages."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from henka.engine import Board, Limits

from ..answers import IsUnwanted, Job, Json, RequestError
from ..api import Api
from ..questions import read_question
from ..thinking.search import Run
from .store import MirrorStore
from .thinking import InlineHenka, review


class SiteApi(Api):
    def setup(self) -> Json:
        setup = super().setup()
        variants = [
            each | {"hasTablebase": False, "lacksTablebase": each["hasTablebase"]} for each in setup["variants"]
        ]
        return setup | {"variants": variants}

    def answer(self, name: str, asked: Json) -> Json | Job:
        if name in ("match", "games", "game"):
            raise RequestError("a match needs Henka on your own machine; Games says where to get it", 404)
        return super().answer(name, asked)

    def _review(self, game: Board, asked: Json) -> Job:
        return partial(review, game)

    def _guest_player(self, asked: Json, usual: Limits) -> tuple[Run, Limits]:
        raise RequestError("this game is against another engine, which needs `henka play --engine`", 404)


class Host:
    def __init__(self, folder: str) -> None:
        self._store = MirrorStore(Path(folder))
        self.api = SiteApi(self._store, InlineHenka().run)

    def uses_store(self, name: str) -> bool:
        return name in self.api.store_questions

    def answer(self, name: str, query: str, path: str, emit: Callable[[str], None], is_unwanted: IsUnwanted) -> str:
        """Return the status and the body of an answer, as the server would, to the request whose body is at `path`.

        A job's reports go to `emit`, and the body is its last line.
        """
        try:
            answer = self.api.answer(name, read_question(name, json.loads(query), Path(path).read_bytes()))
            if callable(answer):
                answer(lambda report: emit(json.dumps(report)), is_unwanted)
                answer = {"done": True}
        except RequestError as error:
            return json.dumps({"status": error.status, "body": json.dumps({"error": str(error)})})
        return json.dumps({"status": 200, "body": json.dumps(answer)})

    def catch_up(self, keys: str) -> str:
        return json.dumps(self._store.catch_up(json.loads(keys)))

    def take(self, key_and_record: str) -> None:
        self._store.take(*json.loads(key_and_record))

    def changes(self) -> str:
        return json.dumps(self._store.changes())
