"""The addresses that the player uses. They answer under whichever base path the app is given."""

from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from shrinklab.figures.assets import PLAYER_CSS, PLAYER_JS, PLOTLY_JS
from shrinklab.ui import live

_PARTS = "express.js", "connection.js"
_SCRIPT = PLAYER_JS + "".join(Path(__file__).with_name(name).read_text("utf-8") for name in _PARTS)
_EDITION = blake2b((_SCRIPT + PLAYER_CSS).encode(), digest_size=6).hexdigest()
# Each address names its file's edition, so a browser may keep the file for good.
_KEEP = {"Cache-Control": "public, max-age=31536000, immutable"}
FILES = {
    "plotly": f"plotly-{version('plotly')}.min.js",
    "script": f"player-{_EDITION}.js",
    "style": f"player-{_EDITION}.css",
}


async def _plotly(_request: Request) -> Response:
    return FileResponse(PLOTLY_JS, headers=_KEEP)


async def _script(_request: Request) -> Response:
    return Response(_SCRIPT, media_type="text/javascript", headers=_KEEP)


async def _style(_request: Request) -> Response:
    return Response(PLAYER_CSS, media_type="text/css", headers=_KEEP)


ROUTES = [
    Route(f"/{{base:path}}{FILES['plotly']}", _plotly),
    Route(f"/{{base:path}}{FILES['script']}", _script),
    Route(f"/{{base:path}}{FILES['style']}", _style),
    Route(f"/{{base:path}}{live.ADDRESS}", live.answer, methods=["POST"]),
]
