"""The book's data: the larger example in exact arithmetic, and random data for NumPy.

The larger example has n = 4, p = 2 and m = 5, and Σ has eigenvalues 16, 9, 4, 1. X is not
white, Y is not a linear function of X, and neither U nor C is symmetric, because each of those
coincidences would let some wrong formula pass.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import sympy as sp

from .inputs import Matrix

__all__ = ["at", "data", "loss", "point", "sample"]

_v = sp.Matrix([1, 1, 1, 1, 2])
_ROTATION = sp.eye(5) - _v * _v.T / 4
_MIXING = sp.Matrix([[2, 1, 0, 0, 0], [0, 1, 1, 0, 0], [1, 0, 2, 1, 0], [0, -1, 0, 1, 0]])

U = sp.ImmutableMatrix([[1, 1, 1, -1], [1, -1, 1, 1], [1, 1, -1, 1], [1, -1, -1, -1]]) / 2
X = sp.ImmutableMatrix(_MIXING * _ROTATION)
Y = sp.ImmutableMatrix((U * sp.diag(4, 3, 2, 1)).row_join(sp.Matrix([1, 0, 1, 0])) * _ROTATION)
C = sp.ImmutableMatrix([[2, 1], [-1, 1]])


def data(sigma: Sequence[Any] = (4, 3, 2, 1)) -> tuple[sp.Matrix, sp.Matrix]:
    """X and Y of the larger example, altered so that Σ has the eigenvalues sigma[i]²."""
    return X, Y + U * (sp.diag(*sigma) - sp.diag(4, 3, 2, 1)) * _ROTATION[:4, :]


def point(J: Sequence[int], C: sp.Matrix = C, Y: sp.Matrix = Y) -> tuple[sp.Matrix, sp.Matrix]:
    """The exact critical point (A, B) that keeps the eigenvectors in J, counted from 0."""
    A = U[:, list(J)].row_join(sp.zeros(4, C.rows - len(J)))
    return A * C, C.adjugate() / C.det() * A.T * Y * X.T * (X * X.T).inv()


def loss(A: sp.Matrix, B: sp.Matrix, X: sp.Matrix = X, Y: sp.Matrix = Y) -> sp.Expr:
    """½‖Y − ABX‖² in exact arithmetic, straight from the definition."""
    # In a field of fractions, so that expressions with symbols do not swell.
    R = Y.to_DM(field=True) - A.to_DM(field=True) * B.to_DM(field=True) * X.to_DM(field=True)
    return R.domain.to_sympy(sum(r**2 for r in R.to_list_flat())) / 2


def at(J: Sequence[int] | None = None, **more: object) -> dict[str, object]:
    """Values for the checker's symbols: at the critical point for J, or else at a generic one."""
    E = sp.Matrix([[1, 2], [0, -1], [3, 1], [-2, 1]])
    F = sp.Matrix([[2, -1, 0, 1], [1, 1, -3, 2]])
    A, B = (E + F.T, F - 2 * E.T) if J is None else point(J)
    values = {"X": X, "Y": Y, "A": A, "B": B, "C": C, "E": E, "F": F, "U": U}
    values |= {"Lambda": sp.diag(16, 9, 4, 1), "varepsilon": sp.Rational(3, 4)}
    return values | ({"U_J": U[:, list(J)]} if J else {}) | more


def sample(rng: np.random.Generator, n: int = 5, m: int = 40) -> tuple[Matrix, Matrix]:
    """Random X and Y with correlated inputs. The eigenvalues of Σ lie near n², ..., 4, 1."""

    def rotation(size: int) -> Matrix:
        return np.linalg.qr(rng.normal(size=(size, size))).Q

    signal, noise = np.split(rotation(m), [n])
    sigma = np.arange(n, 0, -1) + rng.uniform(-0.2, 0.2, n)
    X = rotation(n) * np.linspace(0.7, 2, n) @ rotation(n) @ signal
    return X, rotation(n) * sigma @ signal + 0.2 * rng.normal(size=(n, m - n)) @ noise
