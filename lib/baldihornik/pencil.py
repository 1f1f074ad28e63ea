"""The pencil example, which is worked by hand: n = 3, p = 2, m = 4, and eigenvalues 16, 4, 1."""

from collections.abc import Sequence
from typing import Any

import sympy as sp

from .example import loss

__all__ = ["at", "point"]

X = sp.ImmutableMatrix([[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0]])
Y = sp.ImmutableMatrix([[2, 0, 0, 1], [2, 2, 0, 0], [1, 2, 2, 0]])
U = sp.ImmutableMatrix([[1, 2, 2], [2, 1, -2], [2, -2, 1]]) / 3
W = Y * X.T * (X * X.T).inv()
Sigma = W * X * Y.T
Lambda = U.T * Sigma * U


def point(J: Sequence[int], p: int = 2) -> tuple[sp.Matrix, sp.Matrix]:
    """The base point (A, B) that keeps the modes in J, counted from 0."""
    A = U[:, list(J)].row_join(sp.zeros(3, p - len(J)))
    return A, A.T * W


def at(J: Sequence[int] | None = None, **more: Any) -> dict[str, Any]:
    """Values for `checks.values`: the data, the modes, and the base point of J if one is given."""
    known = {"X": X, "Y": Y, "U": U, "Lambda": Lambda, "p": 2}
    for j in range(3):
        known |= {f"u_{j + 1}": U[:, j], f"lambda_{j + 1}": Lambda[j, j]}
        known |= {f"sigma_{j + 1}": sp.sqrt(Lambda[j, j]), f"e_{j + 1}": sp.eye(3)[:, j]}
    if J is not None:
        A, B = point(J)
        known |= {"A": A, "B": B, "A_J": A, "B_J": B, "J": {j + 1 for j in J}, "r": len(J)}
        known["f_J"] = loss(A, B, X, Y)
        known |= {"U_J": U[:, list(J)]} if J else {}
    return known | more
