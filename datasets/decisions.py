"""What the reader did to a file and how to undo it, and what it has to ask."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from shrinklab.datasets.errors import DataError
from shrinklab.datasets.options import ReadOptions
from shrinklab.datasets.wording import quoted

# Each answer's name in links and commands -> its button, and what a note says was done.
_WORDS = {
    "skip": ("Leave out", "left out"),
    "keep": ("Keep as data", "kept as data"),
    "pad": ("The last cells are missing", "the last cells were read as missing"),
    "missing": ("Read as missing", "read as missing"),
    "numbers": ("Read as numbers", "read as numbers"),
    "text": ("Read as text", "read as text"),
    "duration": ("Read as durations", "read as durations, with 1:30 as 90"),
    "labels": ("Use the labels", "read as its labels"),
    "merge": ("Merge them", "merged"),
    "apart": ("Keep them apart", "kept apart"),
    "limit": ("Use the limit", "read as the limit itself"),
    "row-names": ("The first field is a row name", "the first field was read as a row name"),
    "trailing": ("Rows end with a separator", "the empty last field was dropped"),
    "upright": ("Keep a row a sample", "read with a row a sample"),
}


@dataclass(frozen=True)
class Answer:
    label: str
    change: ReadOptions


@dataclass(frozen=True)
class Decision:
    text: str
    answers: tuple[Answer, ...]  # all of them if it is open, else those not taken
    open: bool = False
    columns: tuple[str, ...] = ()  # those that it bears on; none for the whole table

    @property
    def with_flags(self) -> str:
        """The text, and the options of the command that answer or undo it."""
        ways = " or ".join(
            f"{answer.change.as_flags()} ({answer.label[0].lower()}{answer.label[1:]})"
            for answer in self.answers
        )
        return f"{self.text} {'Answer with' if self.open else 'To change that, give'} {ways}."


class OpenQuestion(DataError):
    """Doubts about a file that would change the model."""

    def __init__(self, questions: Sequence[Decision]) -> None:
        self.questions = tuple(questions)
        more = f" {len(questions) - 3:,} more will follow." * (len(questions) > 3)
        super().__init__(" ".join(question.with_flags for question in questions[:3]) + more)


def answer(key: str, name: str, words: Mapping[str, tuple[str, str]] = _WORDS) -> Answer:
    return Answer(words[name][0], ReadOptions(answers=((key, name),)))


@dataclass
class Log:
    """The decisions and notes of one reading."""

    options: ReadOptions
    decisions: list[Decision] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def given(self, key: str) -> str | None:
        return next((name for asked, name in self.options.answers if asked == key), None)

    def decide(
        self,
        key: str,
        finding: str,
        choices: Sequence[str],
        sure: bool = True,
        columns: Iterable[str] = (),
        wording: Mapping[str, tuple[str, str]] = _WORDS,
    ) -> str:
        """The user's answer, or else the first choice, which unless `sure` only stands in."""
        given = self.given(key)
        if given is not None and given not in choices:
            raise DataError(f"The answer to {quoted(key)} must be {' or '.join(choices)}.")
        taken, asked = given or choices[0], given is None and not sure
        words = {**_WORDS, **wording}
        others = tuple(answer(key, name, words) for name in choices if asked or name != taken)
        text = f"{finding}." if asked else f"{finding}: {words[taken][1]}."
        self.decisions.append(Decision(text, others, asked, tuple(columns)))
        return taken
