"""Sentences for readouts, with users' text escaped."""

from collections.abc import Sequence

from markupsafe import Markup

from shrinklab.datasets.wording import listed


def listing(names: Sequence[str], most: int = 3) -> str:
    """A readout has less room for names than a note has."""
    return listed(names, most)


def bold(text: str, colour: str = "ink") -> Markup:
    """Emphasis for a readout, in a colour of the palette."""
    return Markup('<b style="color:var(--sl-{})">{}</b>').format(colour, text)


def sentence(template: str, *values: object, **named: object) -> Markup:
    """Fill in our own `template`. Values are escaped unless they came from `bold` or here."""
    return Markup(template).format(*values, **named)
