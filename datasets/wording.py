"""Names, counts and numbers as every message, page and report words them."""

import math
from collections.abc import Sequence


def quoted(text: str, longest: int = 40) -> str:
    """A user's text, made short and printable enough to stand inside a one-line message."""
    shown = text if len(text) <= longest else text[: longest - 1] + "…"
    return "“" + "".join(c if c.isprintable() else " " for c in shown) + "”"


def listed(items: Sequence[str], most: int = 8) -> str:
    """`a, b and c`, or the first few and a count of the rest."""
    shown = list(items[:most])
    if len(items) > most:
        shown.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def named(names: Sequence[str], most: int = 8) -> str:
    return listed([quoted(name) for name in names[:most]] + list(names[most:]), most)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number(value: float, digits: int = 3) -> str:
    """`digits` significant digits, whole numbers in full, and a real minus sign."""
    if not math.isfinite(value):
        text = "undefined" if math.isnan(value) else "∞" if value > 0 else "-∞"
    elif 10**digits - 0.5 <= abs(value) < 1e7:
        text = f"{value:,.0f}"
    else:
        text = f"{value + 0.0:.{digits}g}".replace("e+0", "e").replace("e+", "e")
    return text.replace("e-0", "e-").replace("-", "−")


def shorten(name: str, most: int = 18) -> str:
    """Cut from the middle: long names usually differ at the end (`Neighborhood=NoRidge`)."""
    head = (most - 1) // 3
    return name if len(name) <= most else f"{name[:head]}…{name[head + 1 - most :]}"
