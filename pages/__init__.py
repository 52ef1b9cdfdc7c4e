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

    def module(self, name: str) -> ModuleType:
        """`view` holds the page's `View` and `picture`; `page` holds `show`."""
        return import_module(f"{__name__}.{self.folder.replace('/', '.')}.{name}")


PAGES = [
    Page("home", "Home"),
    Page("learn/norms", "1. Norms and priors"),
    Page("learn/geometry", "2. Geometry"),
    Page("learn/soft_threshold", "3. Soft threshold"),
    Page("learn/descent", "4. Coordinate descent"),
    Page("learn/grouping", "5. Grouping"),
    Page("fit/data", "1. Data"),
    Page("fit/path", "2. Coefficient path"),
    Page("fit/cross_validation", "3. Cross-validation"),
    Page("fit/stability", "4. Stability"),
    Page("fit/model", "5. Model"),
    Page("lab/bias_variance", "Bias and variance"),
    Page("lab/pitfalls", "Pitfalls"),
    Page("lab/solvers", "Solvers"),
]
