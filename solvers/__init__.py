"""Certified least squares, lasso, ridge and elastic net: arrays in, fits out."""

from shrinklab.solvers.conversions import (
    SklearnSettings,
    from_glmnet,
    from_sklearn,
    from_textbook,
    join_penalty,
    split_penalty,
    to_glmnet,
    to_sklearn,
    to_textbook,
)
from shrinklab.solvers.duplicates import duplicate_columns
from shrinklab.solvers.families import FAMILIES, Family, Metric
from shrinklab.solvers.fitting import fit, fit_path, lambda_grid
from shrinklab.solvers.folds import Folds, assign_folds
from shrinklab.solvers.freedom import degrees_of_freedom, path_freedom
from shrinklab.solvers.inputs import InputError, NoFiniteAnswer
from shrinklab.solvers.jit import kernel
from shrinklab.solvers.optimality import (
    TOLERANCE,
    coordinate_update,
    kkt_violations,
    objective,
    soft_threshold,
)
from shrinklab.solvers.reference.descent import Order, Trace, trace_descent
from shrinklab.solvers.results import CrossValidation, Fit, Path
from shrinklab.solvers.scaling import Problem, Scaling, standardized
from shrinklab.solvers.validation import cross_validate
from shrinklab.solvers.warm import warm_up
from shrinklab.solvers.working import working_problem

__all__ = [
    "FAMILIES",
    "TOLERANCE",
    "CrossValidation",
    "Family",
    "Fit",
    "Folds",
    "InputError",
    "Metric",
    "NoFiniteAnswer",
    "Order",
    "Path",
    "Problem",
    "Scaling",
    "SklearnSettings",
    "Trace",
    "assign_folds",
    "coordinate_update",
    "cross_validate",
    "degrees_of_freedom",
    "duplicate_columns",
    "fit",
    "fit_path",
    "from_glmnet",
    "from_sklearn",
    "from_textbook",
    "join_penalty",
    "kernel",
    "kkt_violations",
    "lambda_grid",
    "objective",
    "path_freedom",
    "soft_threshold",
    "split_penalty",
    "standardized",
    "to_glmnet",
    "to_sklearn",
    "to_textbook",
    "trace_descent",
    "warm_up",
    "working_problem",
]
