"""The pages, in the order of the menu. To add one, add its folder and a line here."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType


@dataclass(frozen=True)
class Page:
    folder: str
    title: str

    @property
    def section(self) -> str:
        return self.folder.rpartition("/")[0].capitalize()

    @property
    def address(self) -> str:
        return self.folder.rpartition("/")[2].replace("_", "-")

    @property
    def name(self) -> str:
        """The title without its number."""
        return self.title.rpartition(". ")[2]

    def module(self, name: str) -> ModuleType:
        """`view` holds the page's `View` and `picture`; `page` holds `show`.

        A lesson's `guide` holds its `STEPS`.
        """
        return import_module(f"{__name__}.{self.folder.replace('/', '.')}.{name}")


PAGES = [
    Page("home", "Home"),
    Page("learn/overfitting", "1. Overfitting"),
    Page("learn/bias_variance", "2. Bias and variance"),
    Page("learn/choosing_lambda", "3. Choosing λ"),
    Page("learn/norms", "4. Norms and priors"),
    Page("learn/geometry", "5. Geometry"),
    Page("learn/soft_threshold", "6. Soft threshold"),
    Page("learn/descent", "7. Coordinate descent"),
    Page("learn/grouping", "8. Grouping"),
    Page("learn/classification", "9. Classification"),
    Page("fit/data", "1. Data"),
    Page("fit/path", "2. Coefficient path"),
    Page("fit/cross_validation", "3. Cross-validation"),
    Page("fit/stability", "4. Stability"),
    Page("fit/model", "5. Model"),
    Page("fit/saved_model", "Open a saved model"),
    Page("lab/pitfalls", "Pitfalls"),
    Page("lab/solvers", "Solvers"),
]
