"""`shrinklab fit`: a file and options in, a model out."""

import json
from argparse import ArgumentTypeError, BooleanOptionalAction, Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from shrinklab.analysis.model import ratios
from shrinklab.analysis.options import Options
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.reading_options import add_reading_arguments, read_options
from shrinklab.analysis.result import Result
from shrinklab.analysis.spec import METRICS
from shrinklab.analysis.validation.folds import Scheme
from shrinklab.commands.terminal import Parser, printable, refuse, show
from shrinklab.datasets import read_table
from shrinklab.datasets.files import file_bytes
from shrinklab.datasets.outcome import OutcomeKind

COLUMN_OPTIONS = {
    "drop": "leave this column out",
    "keep": "use a column that is left out by default",
    "category": "treat this column's numbers as levels",
    "unpenalised": "always keep this column, unshrunk",
    "weight": "weight the rows by this column",
    "log": "take the log of this column; auto takes those that cross-validate better",
}


def run(arguments: list[str]) -> None:
    given = parser().parse_args(arguments)
    check_outputs(given)
    read = read_options(given)
    table = read_table(file_bytes(given.file), given.file.name, read)
    values: dict[str, Any] = vars(given) | {"power": dict(given.power)}
    options = Options(**{field.name: values[field.name] for field in fields(Options)})
    result = Result(options.analysis(table, read), given.nested or None)
    text = as_json(result) if given.json else as_text(result)
    write_outputs(given, result)
    show(text)


def parser() -> Parser:
    parser = Parser(prog="shrinklab fit", description="Fit a table of data.")
    parser.add_argument("file", type=Path, metavar="FILE")

    add = parser.add_argument_group("outcome").add_argument
    add(
        "--target",
        required=True,
        metavar="COL",
        help="the column to predict; for survival, the status",
    )
    add(
        "--family",
        choices=[*map(str, OutcomeKind)],
        help="default: binomial for classes, else gaussian",
    )
    add("--event", metavar="LEVEL", help="the target's value that is the event")
    add("--time", metavar="COL", help="the time to the event, for survival")
    add("--exposure", metavar="COL", help="what a count is a rate of")
    add(
        "--horizon",
        type=float,
        metavar="TIME",
        help="when survival is given (default: about the median)",
    )

    add = parser.add_argument_group("model").add_argument
    add("--penalty", choices=[*map(str, Penalty)], help="default: lasso")
    add("--l1-ratio", type=float, metavar="R", help="the elastic net's mix (default: 0.5)")
    add("--lam", default="min", metavar="L", help="a number, min (default) or 1se")
    add(
        "--no-standardize",
        dest="standardize",
        action="store_false",
        help="penalise in the columns' own units",
    )
    add("--no-intercept", dest="intercept", action="store_false", help="fit through the origin")

    add = parser.add_argument_group("columns (each option may be repeated)").add_argument
    for option, meaning in COLUMN_OPTIONS.items():
        add(f"--{option}", action="append", default=[], metavar="COL", help=meaning)
    add(
        "--power",
        action="append",
        default=[],
        type=power,
        metavar="COL:K",
        help="add its powers up to K",
    )

    add_validation_arguments(parser)
    add_reading_arguments(parser)

    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print one JSON object")
    add("--save", type=Path, metavar="MODEL.json", help="write the model, for shrinklab predict")
    add(
        "--script", type=Path, metavar="FILE", help="write a .py or .R script that rebuilds the fit"
    )
    add("--report", type=Path, metavar="FILE", help="write the analysis as one HTML file")
    add("--report-rows", action="store_true", help="put plots of single rows in the report")
    return parser


def add_validation_arguments(parser: Parser) -> None:
    group = parser.add_argument_group("validation")
    add = group.add_argument
    add("--metric", choices=METRICS, help="what chooses λ (default: mse or deviance)")
    add("--folds", type=int, default=10, metavar="K", help="default: 10")
    add("--seed", type=int, default=0, help="for the folds and the hold-out (default: 0)")
    add("--fold-by", choices=[*map(str, Scheme)], default="shuffled", help="default: shuffled")
    add("--fold-column", metavar="COL", help="the groups, times or folds")
    add("--repeats", type=int, default=1, metavar="N", help="shuffles to average (default: 1)")
    add("--copies-together", action=BooleanOptionalAction, help="keep duplicated rows in one fold")
    add(
        "--nested",
        action="store_true",
        help="score by nested cross-validation even if that is slow",
    )
    either = group.add_mutually_exclusive_group().add_argument
    either("--hold-out", type=float, default=0.0, metavar="SHARE", help="score on a random share")
    either("--hold-out-column", metavar="COL", help="score on the rows that this column marks")
    add("--hold-out-value", metavar="VALUE", help="the mark (default: guessed)")
    add("--hold-out-seed", type=int, metavar="SEED", help="default: --seed")


def power(text: str) -> tuple[str, int]:
    name, _, degree = text.rpartition(":")
    if not (name and degree.isdecimal()):
        raise ArgumentTypeError("write a column and its highest power, as age:2")
    return name, int(degree)


def check_outputs(options: Namespace) -> None:
    """Before the work, not after it."""
    if options.script and options.script.suffix.lower() not in (".py", ".r"):
        refuse("--script needs a file name that ends in .py or .R.")
    if options.report_rows and not options.report:
        refuse("--report-rows needs --report FILE.")
    for output in filter(None, [options.script, options.report, options.save]):
        if output.exists() and options.file.exists() and output.samefile(options.file):
            refuse(f"{output} is the data file, and would be overwritten.")
        if not output.parent.is_dir():
            refuse(f"There is no folder {output.parent} to write {output.name} in.")


def write_outputs(options: Namespace, result: Result) -> None:
    if options.save:
        options.save.write_text(result.saved.to_text(), "utf-8")
    if options.script:
        from shrinklab.analysis.export.scripts import python_script, r_script

        script = python_script if options.script.suffix.lower() == ".py" else r_script
        options.script.write_text(script(result), "utf-8")
    if options.report:
        from shrinklab.figures.report import report_html

        options.report.write_text(report_html(result, row_level=options.report_rows), "utf-8")


def notes(result: Result) -> list[str]:
    """Each repair of the file comes with the option that undoes it."""
    repairs = {decision.text: decision.with_flags for decision in result.study.table.decisions}
    return [repairs.get(note, note) for note in result.notes]


def as_json(result: Result) -> str:
    model = result.model
    return json.dumps(
        {
            "rows": len(model.design.y),
            "family": model.study.family.name,
            "event": model.design.outcome.event,
            "lam": model.lam,
            "intercept": model.fit.intercept,
            "coef": dict(zip(model.design.names, model.fit.coef.tolist(), strict=True)),
            "scores": result.scores[0],
            "notes": notes(result),
        }
    )


def as_text(result: Result) -> str:
    model, ratio = result.model, result.study.terms.ratio
    coef, gap = model.fit.coef, " " * 14 * bool(ratio)
    lines = [f"{model.summary} {model.trained_on}", ""]
    lines += [f"{'coefficient':>14}{ratio:>14}"] if ratio else []
    lines += [f"{model.fit.intercept:14.6g}{gap}  (intercept)"] * model.has_intercept
    for j, times in zip(model.kept, ratios(coef[model.kept]), strict=True):
        lines.append(f"{coef[j]:14.6g}{f'{times:14.4g}' * bool(ratio)}  {model.design.names[j]}")
    lines += ["", result.scores[1]]
    lines += [""] * bool(result.notes) + [f"Note: {note}" for note in notes(result)]
    return "\n".join(map(printable, lines))
