"""What a lesson's guide and its Try buttons are made of: frozen views, and words about them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from shrinklab.analysis.keys import Key, Number, bounded
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.spec import LamChoice
from shrinklab.figures.view import PageView

MOST_STEPS = 7
MOST_OPTIONS = 3


class StepNumber(Key[int | None]):
    accepts = f"a whole number from 0 to {MOST_STEPS}"

    def parse(self, text: str) -> int:
        return int(bounded(int(text), 0, MOST_STEPS))


class Parts(Key[frozenset[str]]):
    """Some of the named parts of a lesson's pictures."""

    def __init__(self, *names: str) -> None:
        super().__init__("Parts of the picture to leave out, as the guide does", frozenset())
        self.names = names
        self.accepts = f"some of {', '.join(names)}, with commas between"

    def parse(self, text: str) -> frozenset[str]:
        parts = frozenset(text.split(","))
        if not parts <= set(self.names):
            raise ValueError(text)
        return parts

    def format(self, value: frozenset[str]) -> str:
        return ",".join(name for name in self.names if name in value)

    def all_but(self, *shown: str) -> frozenset[str]:
        assert set(shown) <= set(self.names), shown
        return frozenset(self.names) - set(shown)


class ExampleView(PageView):
    """A view of an example of its own, which draws its choice of penalty among its controls."""

    @property
    def uses_data(self) -> bool:
        return False

    @property
    def has_sidebar(self) -> bool:
        return self.uses_data


class LessonView(ExampleView):
    guide = StepNumber("The step of the guide; 0 is free exploration", None)
    guess = Number("The answer chosen to the step's question; 0 is none yet", 0, 0, MOST_OPTIONS)

    @property
    def uses_penalty(self) -> bool:
        """A step has its own."""
        return not self.guide


@dataclass(frozen=True)
class Setup:
    """All that a picture of an example depends on."""

    view: PageView
    penalty: Penalty = Penalty.LASSO


@dataclass(frozen=True)
class Answer:
    right: int  # counted from 0
    reason: str


@dataclass(frozen=True)
class Question:
    """The reader predicts. Then the picture changes to `reveal`, and `answer` is computed."""

    prompt: str
    options: Sequence[str]
    reveal: Setup
    answer: Callable[[], Answer]

    def verdict(self, guess: int, answer: Answer) -> str:
        right = self.options[answer.right]
        if guess == answer.right:
            return f"✓ Yes: **{right}**."
        return f"You chose “{self.options[guess]}”. The answer: **{right}**."


@dataclass(frozen=True)
class Step:
    """In the texts, `**term**` marks a term where it is defined."""

    title: str
    text: str
    setup: Setup
    question: Question | None = None
    by_hand: str = ""
    """What to do with `drags` and `sliders`. These need Python, so the static site has none."""
    drags: bool = False
    sliders: Sequence[Key[Any]] = ()

    def setup_after(self, guess: int) -> Setup:
        """`guess` counts from 1; 0 is none yet."""
        return self.question.reveal if self.question and guess else self.setup


@dataclass(frozen=True)
class Experiment:
    """A Try button. One on the user's data leaves `penalty` as it is."""

    label: str
    notice: str
    view: PageView
    penalty: Penalty = Penalty.LASSO
    lam: LamChoice | None = None
