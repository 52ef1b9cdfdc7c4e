"""The settings of /saved-model. The model itself is a file, and never enters a link."""

from shrinklab.analysis.cases import Edits
from shrinklab.analysis.keys import Choice, Flag
from shrinklab.figures.view import PageView

VIEWS = {"predict": "Predict", "row": "Try a row", "coefficients": "Coefficients"}


class View(PageView):
    show = Choice("The view", VIEWS)
    case = Edits("The values in which the case differs from a typical one")
    nomogram = Flag("Draw the case on a nomogram, for yes/no and survival", False)

    @property
    def uses_data(self) -> bool:
        return False

    @property
    def uses_penalty(self) -> bool:
        return False
