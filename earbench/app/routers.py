"""Finds the modules of routes: all for a server, and for one program only those that it asks for.

Importing them all takes longer than a small command does.
"""

import importlib
import pkgutil

from fastapi import APIRouter, FastAPI
from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send

import earbench.app.routes

# The words of paths, by the module that serves them. A path that is not here loads every module.
_WORDS = {
    "archives": ["archive"],
    "audio": ["audio", "admin"],
    "batches": ["batches"],
    "comparisons": ["comparison", "policy"],
    "correlations": [
        *("correlations", "wrong-pairs", "measure-tests", "intercorrelations", "scatter"),
        "agreement",
    ],
    "evaluations": ["evaluations"],
    "items": ["items"],
    "listening": [
        *("facets", "mos", "condition-tests", "requirement-tests", "condition-pairs"),
        *("listeners", "p835"),
    ],
    "listening_tests": ["listening-tests"],
    "measures": ["measures"],
    "predictors": ["predictors"],
    "ratings": ["imports", "export", "votes", "items"],
    "recognition": ["counts", "speakers"],
    "series": ["series"],
    "studies": ["studies"],
    "study_changes": ["studies", "revision"],
    "summary": ["summary"],
    "tokens": ["tokens"],
}


def all_routers() -> list[APIRouter]:
    return [_router(module.name) for module in pkgutil.iter_modules(earbench.app.routes.__path__)]


def routers_for(scope: Scope) -> list[APIRouter]:
    """As few as are sure to answer this request as all of them would."""
    match scope["path"].split("/")[2:]:
        case ["studies", _, word, *_] | [word, *_]:
            for router in (_router(module) for module, words in _WORDS.items() if word in words):
                if any(route.matches(scope)[0] is Match.FULL for route in router.routes):
                    return [router]
    return all_routers()


class RoutersOnDemand:
    def __init__(self, app: ASGIApp, api: FastAPI) -> None:
        self._app = app
        self._api = api
        self._included: set[int] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        for router in routers_for(scope):
            if id(router) not in self._included:
                self._api.include_router(router)
                self._included.add(id(router))
        await self._app(scope, receive, send)


def _router(module: str) -> APIRouter:
    router: APIRouter = importlib.import_module(f"earbench.app.routes.{module}").router
    return router
