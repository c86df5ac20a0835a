"""The ASGI application: its routes, and its one chore."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from skillfit.serve.endpoints import Endpoints
from skillfit.serve.headers import SecurityHeaders
from skillfit.serve.refusal import RefusalError
from skillfit.serve.settings import Settings
from skillfit.serve.store import Store

_SWEEP_SECONDS = 3600


def create_app(settings: Settings) -> ASGIApp:
    """Raises SkillfitError if the store cannot be opened."""
    store = Store(settings.store, settings.max_store)
    to = Endpoints(settings, store)
    routes = [
        Route("/", to.home),
        Route("/", to.submit_form, methods=["POST"]),
        Route("/reports/{id}", to.report_page),
        Route("/reports/{id}/skills/{number}", to.skill_page),
        Route("/reports/{id}/report.md", to.markdown),
        Route("/reports/{id}/badge.svg", to.badge),
        Route("/api", to.manual),
        Route("/api/reports", to.submit, methods=["POST"]),
        Route("/api/reports/{id}", to.report),
        Route("/health", to.health),
        Route("/static/doctor.css", to.doctor_styles),
        Mount("/static", StaticFiles(packages=[("skillfit.serve", "static")])),
    ]
    app = Starlette(
        routes=routes,
        exception_handlers={RefusalError: to.refuse, HTTPException: to.refuse},
        lifespan=lambda _: _sweeping(store),
    )
    app.router.redirect_slashes = False  # such a redirect would lose a proxy's path
    return SecurityHeaders(app)


@asynccontextmanager
async def _sweeping(store: Store) -> AsyncIterator[None]:
    """Delete expired reports at the start and every hour."""

    async def sweep() -> None:
        while True:
            with suppress(RefusalError):  # the store has logged why
                await run_in_threadpool(store.delete_expired)
            await asyncio.sleep(_SWEEP_SECONDS)

    task = asyncio.create_task(sweep())
    try:
        yield
    finally:
        task.cancel()
