"""What the web server does beside running pages."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.middleware import Middleware
from streamlit.runtime import Runtime

from shrinklab.analysis import memory
from shrinklab.ui import player_routes, visits
from shrinklab.ui.express import Express
from shrinklab.ui.privacy import expire_downloads, keep_to_this_process
from shrinklab.ui.receiving import UploadGate

ROUTES = player_routes.ROUTES
MIDDLEWARE = [Middleware(visits.ClosedTabs), Middleware(UploadGate), Middleware(Express)]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    keep_to_this_process()
    memory.keep_little_spare()
    chores = [visits.sweep(), expire_downloads(Runtime.instance().media_file_mgr)]
    tasks = [asyncio.create_task(chore) for chore in chores]
    yield
    for task in tasks:
        task.cancel()
