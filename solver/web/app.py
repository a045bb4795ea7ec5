"""The routes. Handlers are coroutines that never yield while they compute, so they need no locks."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from abstractions import InputError
from solver.analysis.general import GeneralAnalysis
from solver.analysis.poker import analyse
from solver.strategy.strategy import Strategy
from solver.web import general, poker
from solver.web.encoding import as_json
from solver.web.guards import Guards, refusal
from solver.web.practice import PracticeSessions
from solver.web.summary import summary

STATIC = Path(__file__).with_name("static")
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def application(strategy: Strategy, seed: int | None = None) -> Starlette:
    """Analyses the strategy and returns the web application. `seed` fixes the cards of practice hands."""
    about, api = {"poker": _poker_api, "general": _general_api}[strategy.kind](strategy, seed)
    routes = [_asset("/", STATIC / "index.html"), _get("/api/game", lambda: about), *api]
    routes += [_asset(f"/{file.name}", file) for file in STATIC.iterdir() if file.suffix in TYPES]
    handlers = {InputError: _refuse, HTTPException: _refuse}
    return Starlette(routes=routes, middleware=[Middleware(Guards)], exception_handlers=handlers)


def _poker_api(strategy: Any, seed: int | None) -> tuple[dict[str, Any], list[Route]]:
    """The answer of `/api/game`, and the routes that browse the strategy and play against it."""
    analysis, rules = analyse(strategy), strategy.rules
    deck = {"cards": rules.deck.names, "suits": rules.deck.suits, "hole": rules.deck.hole_cards}
    sessions = PracticeSessions(analysis, seed)
    return summary(strategy, analysis.certificate) | {"unit": rules.unit, "deck": deck}, [
        _get("/api/node", partial(poker.position, analysis), "history", "board"),
        _post("/api/sittings", sessions.open),
        _get("/api/sittings/{key}", sessions.show),
        _post("/api/sittings/{key}/move", sessions.move, hand=int, turn=int, action=str),
        _post("/api/sittings/{key}/deal", sessions.deal, hand=int),
    ]


def _general_api(strategy: Any, seed: int | None) -> tuple[dict[str, Any], list[Route]]:
    """The answer of `/api/game`, and the route that browses the strategy. There is no play, so no seed."""
    analysis = GeneralAnalysis(strategy)
    about = summary(strategy, analysis.certificate) | {"unit": strategy.game().unit, "deck": None}
    return about, [_get("/api/node", partial(general.position, analysis), "at", "start")]


def _asset(path: str, file: Path) -> Route:
    content = file.read_bytes()
    return Route(path, lambda _: Response(content, media_type=TYPES[file.suffix]))


def _get(path: str, answer: Callable[..., Any], *names: str) -> Route:
    """A GET route that calls `answer` with the path's parameters, then the query parameters `names`."""

    async def endpoint(request: Request) -> Response:
        query = (request.query_params.get(name, "") for name in names)
        return as_json(answer(*request.path_params.values(), *query))

    return Route(path, endpoint)


def _post(path: str, answer: Callable[..., Any], **fields: type) -> Route:
    """A POST route that calls `answer` with the path's parameters and the JSON body's `fields`."""

    async def endpoint(request: Request) -> Response:
        try:
            body = await request.json()
        except (ClientDisconnect, RecursionError, ValueError):
            body = None
        if not isinstance(body, dict) or {name: type(value) for name, value in body.items()} != fields:
            wanted = ", ".join(f'"{name}": {kind.__name__}' for name, kind in fields.items())
            raise InputError(f"The body must be the JSON object {{{wanted}}}.")
        return as_json(answer(*request.path_params.values(), **body))

    return Route(path, endpoint, methods=["POST"])


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    return refusal(400, str(error))
