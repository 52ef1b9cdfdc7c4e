"""What the web server does beside running pages."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route
from streamlit.runtime import Runtime

from shrinklab.figures.assets import PLOTLY_JS
from shrinklab.ui import live, visits
from shrinklab.ui.privacy import expire_downloads, keep_to_this_process
from shrinklab.ui.receiving import UploadGate

PLOTLY_ADDRESS = f"plotly-{version('plotly')}.min.js"


async def _plotly(_request: Request) -> FileResponse:
    # The address names the version, so a browser may keep the file for good.
    return FileResponse(PLOTLY_JS, headers={"Cache-Control": "public, max-age=31536000, immutable"})


# The routes answer under whichever base path the app is given.
ROUTES = [
    Route(f"/{{base:path}}{PLOTLY_ADDRESS}", _plotly),
    Route(f"/{{base:path}}{live.ADDRESS}", live.answer, methods=["POST"]),
]
MIDDLEWARE = [Middleware(visits.ClosedTabs), Middleware(UploadGate)]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    keep_to_this_process()
    chores = [visits.sweep(), expire_downloads(Runtime.instance().media_file_mgr)]
    tasks = [asyncio.create_task(chore) for chore in chores]
    yield
    for task in tasks:
        task.cancel()
