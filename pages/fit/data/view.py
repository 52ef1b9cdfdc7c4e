"""The settings of /data."""

from shrinklab.analysis.keys import Choice, Name
from shrinklab.figures.view import PageView

VIEWS = {"columns": "Columns", "rows": "Rows"}


class View(PageView):
    show = Choice("The view", VIEWS)
    find = Name("Lists only the columns whose name holds it; at most 500 are listed", "text")
