"""`shrinklab compile`."""

from shrinklab.commands.terminal import Parser
from shrinklab.pages import warm


def run(arguments: list[str]) -> None:
    Parser(prog="shrinklab compile", description="Compile the solvers.").parse_args(arguments)
    warm.compile_all()
