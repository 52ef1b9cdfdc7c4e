"""The player's files. Importing this loads no numerical library."""

from importlib.resources import files
from pathlib import Path

FOLDER = Path(__file__).parent / "player"
PLAYER_JS = "\n".join(
    (FOLDER / name).read_text("utf-8") for name in ("marks.js", "panel.js", "player.js")
)
PLAYER_CSS = (FOLDER / "player.css").read_text("utf-8")
PLOTLY_JS = Path(str(files("plotly"))) / "package_data" / "plotly.min.js"
