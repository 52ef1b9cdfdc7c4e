"""What the web server does beside running pages."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from shrinklab.figures.assets import PLOTLY_JS
from shrinklab.ui import live
from shrinklab.ui.privacy import keep_to_this_process

PLOTLY_ADDRESS = f"plotly-{version('plotly')}.min.js"


async def _plotly(_request: Request) -> FileResponse:
    # The address names the version, so a browser may keep the file for good.
    return FileResponse(PLOTLY_JS, headers={"Cache-Control": "public, max-age=31536000, immutable"})


# The routes answer under whichever base path the app is given.
ROUTES = [
    Route(f"/{{base:path}}{PLOTLY_ADDRESS}", _plotly),
    Route(f"/{{base:path}}{live.ADDRESS}", live.answer, methods=["POST"]),
]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    keep_to_this_process()
    yield
