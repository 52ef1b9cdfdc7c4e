"""`shrinklab site`."""

from pathlib import Path

from shrinklab.commands.terminal import Parser
from shrinklab.pages.course.site import write_site


def run(arguments: list[str]) -> None:
    parser = Parser(prog="shrinklab site", description="Write the course as a static site.")
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    print(write_site(parser.parse_args(arguments).folder))
