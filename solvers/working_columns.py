"""Working columns, and the products that need no dense copy of them."""

from dataclasses import dataclass
from typing import Self, cast

import numpy as np
from scipy.linalg import lapack

from shrinklab.solvers.arrays import Floats, Indices, Matrix, Sparse, as_dense, row_blocks
from shrinklab.solvers.products import product
from shrinklab.solvers.sparse.cells import scaled

_CELLS_AT_ONCE = 2**20


@dataclass(frozen=True)
class WorkingColumns:
    """The matrix `stored` − `roots`·`centres`ᵀ.

    Centring would fill a sparse matrix, so there it is left to each product.
    """

    stored: Matrix
    roots: Floats  # what each row was multiplied by
    centres: Floats

    def take(self, features: Indices) -> Self:
        return type(self)(self.stored[:, features], self.roots, self.centres[features])

    def of_rows(self, rows: Indices | slice) -> Self:
        return type(self)(self.stored[rows], self.roots[rows], self.centres)

    def weighted(self, roots: Floats) -> Self:
        """Sparse columns, with each row multiplied by its root."""
        stored = scaled(cast(Sparse, self.stored), roots, np.ones(len(self.centres)))
        return type(self)(stored, self.roots * roots, self.centres)

    def dense(self) -> Floats:
        X = as_dense(self.stored)
        return X - np.outer(self.roots, self.centres) if np.count_nonzero(self.centres) else X

    def fitted(self, coefs: Floats) -> Floats:
        """Xβ, of one vector of coefficients or of each row of several."""
        values = (
            np.asarray(self.stored @ coefs) if coefs.ndim == 1 else product(self.stored, coefs.T)
        )
        if np.count_nonzero(self.centres):
            shifts = coefs @ self.centres
            for rows in row_blocks(values):
                values[rows] -= np.multiply.outer(self.roots[rows], shifts)
        return values.T

    def products(self, vectors: Floats) -> Floats:
        """Xᵀv, of one vector or of each row of several."""
        means = np.multiply.outer(vectors @ self.roots, self.centres)
        return np.asarray(vectors @ self.stored - means)

    def gram(self) -> Floats:
        """XᵀX."""
        gram = as_dense(cast(Matrix, self.stored.T @ self.stored))
        if np.count_nonzero(self.centres):
            gram -= np.outer(np.asarray(self.roots @ self.stored), self.centres)
            gram -= np.outer(self.centres, self.products(self.roots))
        return gram

    def squares(self) -> Floats:
        """The diagonal of XᵀX."""
        stored, centres = self.stored, self.centres
        if isinstance(stored, np.ndarray):
            squares = np.einsum("ij,ij->j", stored, stored)
        else:
            squares = np.bincount(stored.indices, stored.data**2, len(centres))
        return np.asarray(squares - centres * (self.roots @ stored + self.products(self.roots)))

    def in_blocks(self) -> list[slice]:
        """The rows, in stretches that are small enough to be made dense."""
        rows, step = len(self.roots), max(1, _CELLS_AT_ONCE // max(1, len(self.centres)))
        return [slice(start, start + step) for start in range(0, rows, step)]


def pivoted_cholesky(gram: Floats, least: float) -> tuple[Floats, Indices]:
    """R and an order of the columns, with gram[order, order] = RᵀR. R has one row a rank.

    A column is dependent once less than `least` of its square is left.
    """
    upper, order, rank, _ = lapack.dpstrf(gram, tol=least)
    return np.triu(upper[:rank]), order - 1
