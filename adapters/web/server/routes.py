"""Carries the page's questions over HTTP."""

import json

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from ..answers import Json, RequestError
from ..api import Api
from .streaming import stream


def routes(api: Api) -> list[Route]:
    async def respond(request: Request) -> Response:
        name = request.path_params["name"]
        if name == "ping":
            return Response(status_code=204)
        body = await _body(request)
        answer = await run_in_threadpool(api.answer, name, _file(request, body) if name == "file" else _object(body))
        if callable(answer):
            return stream(request, answer, api.closing)
        # In ASCII, since a match's files may hold text that is not valid Unicode.
        return Response(json.dumps(answer), media_type="application/json")

    return [Route("/api/{name}", respond, methods=["POST"])]


async def _body(request: Request) -> bytes:
    try:
        return await request.body()
    except ClientDisconnect:
        raise RequestError("the request was broken off") from None


def _file(request: Request, body: bytes) -> Json:
    """The body is the file itself, in whatever encoding it was saved."""
    index = request.query_params.get("index", "")
    chosen = {"index": int(index)} if index.isdecimal() and len(index) < 10 else {}
    return {"content": body, "variant": request.query_params.get("variant"), **chosen}


def _object(body: bytes) -> Json:
    try:
        asked = json.loads(body)
    except (ValueError, RecursionError):
        asked = None
    if not isinstance(asked, dict):
        raise RequestError("the request is not a JSON object")
    return asked
