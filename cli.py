"""The `shrinklab` command: open the app, or fit a file."""

import argparse
import json
import math
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from shrinklab.analysis.model import Model
    from shrinklab.analysis.spec import LamChoice, Spec
    from shrinklab.datasets import Table

HERE = Path(__file__).resolve().parent
BAD_INPUT = 2
USAGE = """\
usage: shrinklab [streamlit options]          open the app, e.g. shrinklab --server.port 8600
       shrinklab fit FILE --target COL [...]  fit a file; see shrinklab fit --help
       shrinklab compile                      compile the solvers now, not at first use"""
ROLE_OPTIONS = {
    "drop": ("ignored", "leave this column out"),
    "keep": ("predictor", "use a column that is left out by default"),
    "category": ("category", "treat this column's numbers as levels"),
    "unpenalised": ("unpenalised", "always keep this column, unshrunk"),
    "weight": ("weight", "weight the rows by this column"),
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if arguments[:1] in (["-h"], ["--help"]):
        print(USAGE)
        return 0
    if arguments[:1] == ["fit"]:
        return fit(arguments[1:])
    if arguments == ["compile"]:
        from shrinklab.pages.warm import compile_all

        compile_all()
        return 0
    if arguments and not arguments[0].startswith("-"):
        refuse(f"There is no command {arguments[0]!r}. See shrinklab --help.")
    return open_app(arguments)


def refuse(message: str) -> NoReturn:
    print(f"shrinklab: {printable(message)}", file=sys.stderr)
    raise SystemExit(BAD_INPUT)


def printable(text: str) -> str:
    """Users' text must not break a line or steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def open_app(options: list[str]) -> int:
    from streamlit.web import cli

    try:
        from shrinklab.datasets import LIMITS
    except ValueError as error:
        refuse(str(error))
    upload_limit = f"--server.maxUploadSize={LIMITS.file_mb}"
    cli.main(["run", str(HERE / "app.py"), upload_limit, *options], prog_name="streamlit")
    return 0


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        refuse(f"{message}. See shrinklab fit --help.")


def strength(text: str) -> "LamChoice":
    if text in ("min", "1se"):
        return "min" if text == "min" else "1se"
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError("λ must be min, 1se or a number from 0 up")


def fit_parser() -> Parser:
    from shrinklab.analysis.reading_options import add_reading_arguments

    parser = Parser(prog="shrinklab fit", description="Fit a CSV, TSV or Excel file.")
    add = parser.add_argument
    add("file", type=Path, metavar="FILE")
    add("--target", required=True, metavar="COL", help="the column to predict")

    add = parser.add_argument_group("model").add_argument
    add("--penalty", choices=["lasso", "ridge", "elastic-net"], help="default: lasso")
    add("--l1-ratio", type=float, metavar="R", help="the elastic net's mix (default: 0.5)")
    add("--lam", type=strength, default="min", metavar="L", help="a number, min (default) or 1se")
    add("--no-standardize", action="store_true", help="penalise coefficients in their own units")
    add("--no-intercept", action="store_true", help="fit through the origin")

    add = parser.add_argument_group("columns (each option may be repeated)").add_argument
    for option, (_, meaning) in ROLE_OPTIONS.items():
        add(f"--{option}", action="append", default=[], metavar="COL", help=meaning)

    add = parser.add_argument_group("validation").add_argument
    add("--folds", type=int, default=10, metavar="K", help="default: 10")
    add("--seed", type=int, default=0, help="for the folds and the hold-out (default: 0)")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--hold-out", type=float, default=0.0, metavar="SHARE", help="score on a random share")
    add("--hold-out-column", metavar="COL", help="score on the rows that this column marks")
    parser.add_argument("--hold-out-value", metavar="VALUE", help="the mark (default: guessed)")

    add_reading_arguments(parser)

    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print one JSON object")
    add(
        "--script", type=Path, metavar="FILE", help="write a .py or .R script that rebuilds the fit"
    )
    add("--report", type=Path, metavar="FILE", help="write the analysis as one HTML file")
    add("--report-rows", action="store_true", help="put plots of single rows in the report")
    return parser


def fit(arguments: list[str]) -> int:
    try:
        from shrinklab.analysis.model import Model
        from shrinklab.analysis.study import Study
        from shrinklab.datasets import DataError
        from shrinklab.solvers import InputError
    except ValueError as error:  # a limit that the host has mistyped
        refuse(str(error))

    options = fit_parser().parse_args(arguments)
    check_outputs(options)
    try:
        table = read(options)
        study = Study(table, spec_of(options, table))
        model = Model(study, study.resolve(options.lam))
        notes = notes_on(model)
        write_outputs(options, model)
    except (DataError, InputError) as error:
        refuse(str(error))
    except OSError as error:
        refuse(f"{error.filename or options.file}: {error.strerror}.")
    show(as_json(model, notes) if options.json else as_text(model, notes))
    return 0


def read(options: argparse.Namespace) -> "Table":
    from shrinklab.analysis.reading_options import read_options
    from shrinklab.datasets import LIMITS, read_table

    LIMITS.check_bytes(options.file.stat().st_size)
    with options.file.open("rb") as file:
        data = file.read(LIMITS.file_bytes + 1)  # a pipe has no size to check
    return read_table(data, options.file.name, read_options(options))


def spec_of(options: argparse.Namespace, table: "Table") -> "Spec":
    from shrinklab.analysis.penalties import Penalty
    from shrinklab.analysis.spec import Spec
    from shrinklab.datasets import Role

    target = table.column(options.target).name
    roles = {target: Role.TARGET}
    for option, (role, _) in ROLE_OPTIONS.items():
        for name in getattr(options, option):
            if (other := roles.setdefault(table.column(name).name, Role(role))) != role:
                refuse(f"--{option} {name}: that column already has the role “{other}”.")

    l1_ratio = Penalty(options.penalty or "lasso").l1_ratio()
    if options.l1_ratio is not None:
        if not 0 <= options.l1_ratio <= 1:
            refuse("--l1-ratio must be from 0 to 1.")
        if options.penalty in ("lasso", "ridge") and options.l1_ratio != l1_ratio:
            refuse(f"--l1-ratio is for --penalty elastic-net; {options.penalty} has {l1_ratio:g}.")
        l1_ratio = options.l1_ratio
    if options.seed < 0:
        refuse("--seed must be 0 or more.")
    if options.hold_out_value is not None and options.hold_out_column is None:
        refuse("--hold-out-value needs --hold-out-column.")
    return Spec(
        target=target,
        roles=roles,
        lam=options.lam,
        standardize=not options.no_standardize,
        intercept=not options.no_intercept,
        folds=options.folds,
        fold_seed=options.seed,
        holdout=options.hold_out,
        holdout_seed=options.seed,
        holdout_column=options.hold_out_column,
        holdout_value=options.hold_out_value,
    ).with_l1_ratio(l1_ratio)


def notes_on(model: "Model") -> list[str]:
    from shrinklab.analysis.diagnosis.checks import diagnose
    from shrinklab.analysis.validation.scores import hold_out_score

    study = model.study
    notes = [*study.table.notes, *study.design.notes, *model.notes]
    notes += [finding.text for finding in diagnose(study)]
    if score := hold_out_score(model):
        notes.append(
            f"On the held-out rows the mean squared error is {score.error:.6g}, "
            f"against {score.baseline:.6g} for the training mean."
        )
    return notes


def check_outputs(options: argparse.Namespace) -> None:
    """Before the work, not after it."""
    if options.script and options.script.suffix.lower() not in (".py", ".r"):
        refuse("--script needs a file name that ends in .py or .R.")
    if options.report_rows and not options.report:
        refuse("--report-rows needs --report FILE.")
    for output in filter(None, [options.script, options.report]):
        if output.exists() and options.file.exists() and output.samefile(options.file):
            refuse(f"{output} is the data file, and would be overwritten.")
        if not output.parent.is_dir():
            refuse(f"There is no folder {output.parent} to write {output.name} in.")


def write_outputs(options: argparse.Namespace, model: "Model") -> None:
    from shrinklab.analysis.export.scripts import python_script, r_script

    if options.script:
        script = python_script if options.script.suffix.lower() == ".py" else r_script
        options.script.write_text(script(model), "utf-8")
    if options.report:
        from shrinklab.figures.report import report_html

        report = report_html(model.study, options.lam, row_level=options.report_rows)
        options.report.write_text(report, "utf-8")


def as_json(model: "Model", notes: list[str]) -> str:
    return json.dumps(
        {
            "rows": len(model.design.y),
            "lam": model.lam,
            "intercept": model.fit.intercept,
            "coef": dict(zip(model.design.names, model.fit.coef.tolist(), strict=True)),
            "notes": notes,
        }
    )


def as_text(model: "Model", notes: list[str]) -> str:
    lines = [f"{model.summary} {model.trained_on}", "", f"{model.fit.intercept:14.6g}  (intercept)"]
    lines += [f"{model.fit.coef[j]:14.6g}  {model.design.names[j]}" for j in model.kept]
    lines += [""] * bool(notes) + [f"Note: {note}" for note in notes]
    return "\n".join(map(printable, lines))


def show(text: str) -> None:
    encoding = sys.stdout.encoding
    try:
        print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except BrokenPipeError:  # as after `| head`; without this, Python complains again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


if __name__ == "__main__":
    sys.exit(main())
