"""Carries the page's questions over HTTP."""

import json

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from ..answers import RequestError
from ..questions import read_question
from .api import ServerApi
from .streaming import stream


def routes(api: ServerApi) -> list[Route]:
    async def respond(request: Request) -> Response:
        name = request.path_params["name"]
        if name == "ping":
            return Response(status_code=204)
        asked = read_question(name, request.query_params, await _body(request))
        answer = await run_in_threadpool(api.answer, name, asked)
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
