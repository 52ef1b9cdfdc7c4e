"""`shrinklab predict`: a saved model and new rows in, CSV out."""

import sys
from pathlib import Path

from shrinklab.analysis.export.downloads import predictions_csv
from shrinklab.analysis.predictions import meaning, predict, score_sentence
from shrinklab.analysis.reading_options import add_reading_arguments, read_options
from shrinklab.analysis.saved import SavedModel
from shrinklab.commands.terminal import Parser, printable, write
from shrinklab.datasets import read_new_rows
from shrinklab.datasets.files import file_bytes


def run(arguments: list[str]) -> None:
    parser = Parser(
        prog="shrinklab predict", description="Print the rows with their predictions, as CSV."
    )
    parser.add_argument("model", type=Path, metavar="MODEL.json")
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--id", metavar="COL", help="print only this column and the prediction")
    add_reading_arguments(parser)
    options = parser.parse_args(arguments)

    saved = SavedModel.from_bytes(file_bytes(options.model))
    predictor = saved.predictor
    rows = read_new_rows(
        file_bytes(options.file), options.file.name, predictor.rules, read_options(options)
    )
    predictions = predict(predictor, rows.table)
    write(predictions_csv(rows, predictions, options.id))
    notes = [
        *saved.leaks,
        *rows.notes,
        *predictions.notes,
        meaning(predictor),
        score_sentence(predictions),
    ]
    for note in filter(None, notes):
        print(printable(note), file=sys.stderr)
