"""Arguments in, and text or a refusal out."""

import argparse
import os
import sys
from typing import NoReturn

BAD_INPUT = 2


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        refuse(f"{message}. See {self.prog} --help.")


def refuse(message: str) -> NoReturn:
    print(f"shrinklab: {printable(message)}", file=sys.stderr)
    raise SystemExit(BAD_INPUT)


def printable(text: str) -> str:
    """Users' text must not break a line or steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def show(text: str) -> None:
    encoding = sys.stdout.encoding
    write(f"{text}\n".encode(encoding, "backslashreplace"))


def write(data: bytes) -> None:
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except BrokenPipeError:  # as after `| head`; without this, Python complains again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
