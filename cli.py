"""The `shrinklab` command."""

import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from shrinklab.commands.terminal import refuse

HERE = Path(__file__).resolve().parent
COMMANDS = ("fit", "predict", "site", "compile")
USAGE = """\
usage: shrinklab [streamlit options]          open the app, e.g. shrinklab --server.port 8600
       shrinklab fit FILE --target COL [...]  fit a file; see shrinklab fit --help
       shrinklab predict MODEL.json FILE      predict new rows with a saved model
       shrinklab site FOLDER                  write the course as a static site
       shrinklab compile                      compile the solvers now, not at first use"""


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if arguments[:1] in (["-h"], ["--help"]):
        print(USAGE)
    elif not arguments or arguments[0].startswith("-"):
        open_app(arguments)
    elif arguments[0] in COMMANDS:
        run(arguments[0], arguments[1:])
    else:
        refuse(f"There is no command {arguments[0]!r}. See shrinklab --help.")
    return 0


def run(command: str, arguments: list[str]) -> None:
    file_limit()
    from shrinklab.datasets import DataError
    from shrinklab.solvers import InputError

    try:
        import_module(f"shrinklab.commands.{command}").run(arguments)
    except (DataError, InputError) as error:
        refuse(str(error))
    except OSError as error:
        refuse(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}.")


def open_app(options: list[str]) -> None:
    from streamlit.web import cli

    upload_limit = f"--server.maxUploadSize={file_limit()}"
    cli.main(["run", str(HERE / "app.py"), upload_limit, *options], prog_name="streamlit")


def file_limit() -> int:
    try:
        from shrinklab.datasets import LIMITS
    except ValueError as error:  # a limit that the host has mistyped
        refuse(str(error))
    return LIMITS.file_mb


if __name__ == "__main__":
    sys.exit(main())
