"""The player's files. Importing this loads no numerical library."""

from importlib.resources import files
from pathlib import Path

FOLDER = Path(__file__).parent / "player"
_SCRIPTS = "dom look marks series handles panel export sliders transport player"
PLAYER_JS = "\n".join((FOLDER / f"{name}.js").read_text("utf-8") for name in _SCRIPTS.split())
PLAYER_CSS = (FOLDER / "player.css").read_text("utf-8")
PLOTLY_JS = Path(str(files("plotly"))) / "package_data" / "plotly.min.js"
