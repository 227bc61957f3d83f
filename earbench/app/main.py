"""Assembles the application."""

from collections.abc import Iterable
from importlib.metadata import version

from fastapi import APIRouter, FastAPI
from fastapi_offline import FastAPIOffline
from starlette.types import ASGIApp

from earbench.app.middleware.access import Access
from earbench.app.middleware.body_limit import BodyLimit
from earbench.app.middleware.observation import Observation
from earbench.app.middleware.prefix import ForwardedPrefix
from earbench.app.middleware.slashes import EscapedSlashes
from earbench.app.openapi import DESCRIPTION, add_problems_and_roles
from earbench.app.problems import answer_with_problems
from earbench.app.routers import RoutersOnDemand, all_routers
from earbench.app.static import dashboard_files
from earbench.service.context import Service


def create_app(
    service: Service, *, routers: Iterable[APIRouter] | None = None, is_private: bool = False
) -> ASGIApp:
    """A private one is called only by the program that made it, and asks for no token."""
    api: FastAPI = FastAPIOffline(
        title="earbench",
        version=version("earbench"),
        description=DESCRIPTION,
        redoc_url=None,
        static_url="/static/swagger",
        # Swagger UI would otherwise send the schema to its makers' validator.
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
    )
    api.state.service = service
    if is_private:
        api.add_middleware(RoutersOnDemand, api)
    else:
        for router in all_routers() if routers is None else routers:
            api.include_router(router)
    api.mount("/static/dashboard", dashboard_files)
    answer_with_problems(api)
    add_problems_and_roles(api)
    # The last one added is the first to see a request.
    api.add_middleware(BodyLimit, service.settings)
    api.add_middleware(Access, service.database, is_private)
    api.add_middleware(Observation, service.metrics)
    return ForwardedPrefix(EscapedSlashes(api))
