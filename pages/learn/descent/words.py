"""What the descent lesson says: the pseudocode with its numbers, the readout and the note."""

import numpy as np
from markupsafe import Markup

from shrinklab.datasets.wording import counted, number, shorten
from shrinklab.figures.frames import Frames
from shrinklab.figures.scene import Scrubber, TextPanel
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.learn.descent.playback import Playback, Update
from shrinklab.pages.learn.descent.replay import (
    ADD_BACK,
    CORRELATE,
    DIVIDE,
    PARTS,
    THRESHOLD,
    WHOLE,
    Replay,
)

PSEUDOCODE = {
    "1. Partial residual": "r ← r + xⱼ βⱼ",
    "2. Correlate": "z ← xⱼ·r / n",
    "3. Threshold": "z′ ← sign(z) max(|z| − λ₁, 0)",
    "4. Divide": "βⱼ ← z′ / (xⱼ·xⱼ / n + λ₂)",
    "5. New residual": "r ← r − xⱼ βⱼ",
}
# Each cell is wide enough for its longest numbers, so that none wraps and moves the player.
CELL_WIDTHS = (0.9, 0.85, 1.1, 1.25, 0.9)
FRAMES_PER_SECOND = {"part": 1.5, "coordinate": 6, "sweep": 5}

_LINE = Markup("<div class='line{}'>{}<br>{}</div>")


def pseudocode(playback: Playback) -> list[TextPanel]:
    """One cell a line, which gets its numbers when it runs.

    The line that has just run is lit or, of a whole update, the one that settled the coefficient.
    """
    parts, n = playback.timeline.parts, len(playback.task.y)
    worked = {entry: _worked_lines(update, n) for entry, update in playback.updates.items()}
    settling = np.where(playback.trace.new[playback.entry] == 0, THRESHOLD, DIVIDE)
    current = np.where(parts == WHOLE, settling, parts)
    cells = []
    for line, (title, code) in zip(PARTS, PSEUDOCODE.items(), strict=True):
        lit = playback.live & (current == line)
        entries = np.where(playback.live & ((parts == WHOLE) | (parts >= line)), playback.entry, -1)
        states, index = np.unique(2 * entries + lit, return_inverse=True)
        rows = [
            _LINE.format(" lit" * is_lit, code, worked[entry][line - 1] if entry >= 0 else "…")
            for entry, is_lit in (divmod(state, 2) for state in states.tolist())
        ]
        cells.append(TextPanel(Frames(rows, index), title, CELL_WIDTHS[line - 1]))
    return cells


def _worked_lines(update: Update, rows: int) -> list[str]:
    name, z, l1 = shorten(update.name, 11), number(update.z), number(update.l1)
    s = number(update.thresholded)
    threshold = f"{z} {'−' if update.z > 0 else '+'} {l1} = {s}"
    divisor = f"({number(update.mean_square)} + {number(update.l2)})"
    return [
        f"r + {name} × {_factor(update.old)}",
        f"{number(update.z * rows)} / {rows:,} = {z}",
        threshold if update.thresholded else f"|{z}| ≤ {l1}, so 0",
        f"{s} / {divisor} = {number(update.new)}"
        if update.mean_square + update.l2
        else "an empty column gets 0",
        f"r − {name} × {_factor(update.new)}",
    ]


def _factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def scrubber(playback: Playback) -> Scrubber:
    timeline = playback.timeline
    texts = [
        f"sweep {update // playback.features:,}"
        if playback.step == "sweep"
        else f"update {update:,}" + (f", part {part}" if part else "")
        for update, part in zip(timeline.updates.tolist(), timeline.parts.tolist(), strict=True)
    ]
    return Scrubber(
        "Progress", timeline.values, ["start", *texts[1:]], FRAMES_PER_SECOND[playback.step]
    )


def readout(playback: Playback) -> Frames:
    values, parts = playback.timeline.values, playback.timeline.parts
    texts = []
    for frame, state in enumerate(playback.state):
        ended = values[frame] >= playback.replay.length
        text = _verdict(playback, state) if ended else _event(playback, frame)
        if ended or parts[frame] == WHOLE or parts[frame] == DIVIDE:
            objective = playback.replay.minimum + playback.standing.gaps[state]
            text += sentence(" The objective is {}.", bold(number(objective, 6)))
            text += _rival(playback, state)
        texts.append(text)
    return Frames(texts)


def _event(playback: Playback, frame: int) -> Markup:
    done, part = int(playback.timeline.updates[frame]), playback.timeline.parts[frame]
    state, sweep = playback.state[frame], f"{-(-done // playback.features):,}"
    if done == 0:
        cold = playback.runners[0].start == "cold"
        warm = "A warm start: the fit at a λ one tenth larger."
        return Markup("A cold start: every coefficient is 0." if cold else warm)
    if playback.step == "sweep":
        return sentence(
            "Sweep {} leaves {} of {:,} non-zero, with {:,} failing the check.",
            bold(sweep),
            bold(f"{playback.standing.kept[state]:,}"),
            playback.features,
            playback.standing.failing[state],
        )
    update = playback.updates[playback.entry[frame]]
    return sentence(
        "Sweep {sweep}. " + _template(update, part),
        sweep=sweep,
        name=bold(shorten(update.name, 30), "accent"),
        old=number(update.old),
        z=number(update.z),
        l1=number(update.l1),
        s=number(update.thresholded),
        divisor=number(update.mean_square + update.l2),
        move=number(update.new - update.old),
        new=number(update.new),
    )


def _template(update: Update, part: int) -> str:
    if update.new == update.old:
        outcome = "stays at <b>{new}</b>."
    elif not (update.old and update.new):
        outcome = "goes from {old} to <b>{new}</b>."
    else:
        outcome = "moves by {move} to <b>{new}</b>."
    if part == WHOLE:
        if not update.l1:
            test = "; with no threshold, its coefficient "
        else:
            side = "beyond" if update.thresholded else "within"
            test = f" is {side} λ₁ = {{l1}}, so its coefficient "
        return "For {name}, z = {z}" + test + outcome
    if part == ADD_BACK:
        if not update.old:
            return (
                "The coefficient of {name} is 0, so there is nothing to add back to the residual."
            )
        return (
            "Add {old} × {name} back. The dots are what all the other features leave unexplained."
        )
    if part == CORRELATE:
        return (
            "The mean product of {name} with that partial residual is z = <b>{z}</b>. "
            "The dashed line is the fit that least squares would choose."
        )
    if part == THRESHOLD:
        if not update.l1:
            return "λ₁ is 0, so z passes unchanged: z′ = <b>{s}</b>."
        if update.thresholded:
            return "For {name}, z = {z} is beyond λ₁ = {l1}, and loses that much: z′ = <b>{s}</b>."
        return "For {name}, z = {z} is within λ₁ = {l1} of 0, so z′ is <b>exactly 0</b>."
    if part == DIVIDE:
        if not update.mean_square + update.l2:
            return "{name} is an empty column, so its coefficient " + outcome
        return "Divide by the mean square plus λ₂, {divisor}: the coefficient of {name} " + outcome
    return "Take {new} × {name} out again. The dots are now the residual of the whole model."


def _verdict(playback: Playback, state: int) -> Markup:
    sweeps, failing = counted(playback.trace.sweeps, "sweep"), playback.standing.failing[state]
    if playback.trace.converged:
        penalty = playback.task.penalty
        return sentence(
            "{} after {}: every feature passes, and {} keeps {} of {:,}.{}",
            bold("Converged"),
            sweeps,
            bold(penalty.label.lower(), penalty) if playback.task.lam else bold("least squares"),
            bold(f"{playback.standing.kept[state]:,}"),
            playback.features,
            _other_answer(playback.replay),
        )
    return sentence(
        "{} after {}, with {:,} of {} failing the check: this is not yet the fit.",
        bold("Stopped unconverged", "warning"),
        sweeps,
        failing,
        counted(playback.features, "feature"),
    )


def _other_answer(replay: Replay) -> str:
    if not replay.differs_from_model:
        return ""
    return (
        " Other answers fit just as well, and this is not the one that the Fit pages report: "
        f"that one, marked ◇, keeps {np.count_nonzero(replay.task.best):,}."
    )


def _rival(playback: Playback, state: int) -> Markup:
    if len(playback.replays) == 1:
        return Markup()
    rival, label = playback.replays[1], playback.labels[1]
    if playback.done[state] >= rival.length:
        return sentence(" Its rival, {}, {}.", label, _ending(rival))
    own, other = (standing.gaps[state] for standing in playback.standings)
    place = "level" if np.isclose(own, other, 1e-6, 0) else "ahead" if other < own else "behind"
    return sentence(
        " Its rival, {}, is {}.", label, "still running" if own <= rival.floor else place
    )


def _ending(replay: Replay) -> str:
    verb = "converged" if replay.trace.converged else "stopped unconverged"
    return f"{verb} after {counted(replay.trace.sweeps, 'sweep')}"


def note(playback: Playback, dots: int) -> str:
    """How the run ended, and all that the picture leaves out. `dots` is 0 without a scatter."""
    updates = counted(playback.replay.length, "update")
    notes = [f"At λ = {number(playback.task.lam)} the run {_ending(playback.replay)} ({updates})."]
    if playback.task.held:
        notes.append(f"Held at the fit: {counted(playback.task.held, 'other feature')}.")
    if playback.timeline.unbroken:
        unit, size = ("sweeps", playback.features) if playback.step == "sweep" else ("updates", 1)
        first, last = (-(-update // size) for update in playback.timeline.unbroken)
        others = len(np.unique(playback.timeline.updates)) - (last - first + 2)
        notes.append(f"Thinned: {unit} {first:,} to {last:,} in full, and {others:,} of the rest.")
    if len(playback.drawn) < playback.features:
        notes.append(
            f"Drawn: the {len(playback.drawn)} largest of {playback.features:,} coefficients."
        )
    if 0 < dots < len(playback.task.y):
        notes.append(f"Scatter: {dots} of {len(playback.task.y):,} rows.")
    if not playback.task.best_converged:
        notes.append("The optimum that distances are measured from is itself not certified.")
    return " ".join([playback.task.note, *notes]).strip()
