"""Hypotheses and quoted facts that several results share."""

from collections.abc import Sequence
from typing import Any

import sympy as sp

from .. import example
from ..proof.kernel import Expr
from .sequent import Sequent

SPECTRAL, RANK, BASIS = "spectral theorem", "rank count", "choice of basis"


def critical(t: Sequent) -> None:
    """(A, B) is a critical point: the facts "in B" and "in A"."""
    t.given("in B", t.A.T @ t.G, t.zero(t.p, t.n_x), words="critical")
    t.given("in A", t.G @ t.B.T, t.zero(t.n, t.p), words="critical")
    t.witness(example.at([2]))


def solves_first(t: Sequent) -> Expr:
    """B solves the first normal equation: the fact "form of B". Return its idle part."""
    idle = (t.identity(t.p) - t.A_plus @ t.A) @ t.matrix("L", t.p, t.n)
    t.given("form of B", t.B, t.A_plus @ t.W + idle)
    (A, _), L = example.point([2]), example.at()["F"]
    B = A.pinv() * example.Y * example.X.pinv() + (sp.eye(2) - A.pinv() * A) * L
    t.witness(example.at(A=A, B=B, L=L))
    return idle


def mode(t: Sequent, j: str) -> tuple[Expr, Expr]:
    """The mode u_j and its eigenvalue, with the facts "mode j" and "unit j"."""
    u, eigenvalue = t.matrix(f"u_{j}", t.n, 1), t.scalar(f"lambda_{j}")
    t.quote(SPECTRAL, f"mode {j}", t.Sigma @ u, eigenvalue * u)
    t.quote(SPECTRAL, f"unit {j}", u.T @ u, t.identity(1))
    return u, eigenvalue


def modes(t: Sequent) -> tuple[Expr, Expr]:
    """U_J and Λ_J, with the facts "modes", "orthonormal" and "diagonal"."""
    (r,) = t.dimensions("r")
    U_J, Lambda_J = t.matrix("U_J", t.n, r), t.matrix("Lambda_J", r, r)
    t.quote(SPECTRAL, "modes", t.Sigma @ U_J, U_J @ Lambda_J)
    t.quote(SPECTRAL, "orthonormal", U_J.T @ U_J, t.identity(r))
    t.quote(SPECTRAL, "diagonal", Lambda_J.T, Lambda_J)
    return U_J, Lambda_J


def base_point(t: Sequent) -> tuple[Expr, Expr, Expr]:
    """A_J, B_J and f_J. The columns of A_J are orthonormal or zero: the fact "columns"."""
    A_J = t.matrix("A_J", t.n, t.p)
    t.quote(BASIS, "columns", A_J @ A_J.T @ A_J, A_J)
    B_J = t.define("B_J", A_J.T @ t.W)
    return A_J, B_J, t.define("f_J", t.f(A_J, B_J))


def strongest(t: Sequent) -> tuple[Expr, Expr]:
    """U_p and Λ_p, with the facts "modes" and "orthonormal"."""
    U_p, Lambda_p = t.matrix("U_p", t.n, t.p), t.matrix("Lambda_p", t.p, t.p)
    t.quote(SPECTRAL, "modes", t.Sigma @ U_p, U_p @ Lambda_p)
    t.quote(SPECTRAL, "orthonormal", U_p.T @ U_p, t.identity(t.p))
    t.witness(example.at([0, 1], U_p=example.U[:, :2], Lambda_p=sp.diag(16, 9)))
    return U_p, Lambda_p


def at(J: Sequence[int], **named: int) -> dict[str, Any]:
    """The larger example at its critical point for J. With `k=2`, u_k is its third mode."""
    values = example.at(J)
    eigenvalues: Any = values["Lambda"]
    values["Lambda_J"] = sp.diag(*(eigenvalues[j, j] for j in J))
    values["A_J"] = example.point(J, sp.eye(2))[0]
    for name, j in named.items():
        values |= {f"u_{name}": example.U[:, j], f"lambda_{name}": eigenvalues[j, j]}
    return values


def velocities(t: Sequent) -> tuple[Expr, Expr]:
    """The derivatives of A and B along the gradient flow."""
    return t.define("Adot", t.G @ t.B.T), t.define("Bdot", t.A.T @ t.G)


def critical_with_decay(t: Sequent) -> Expr:
    """(A, B) is critical for the loss with decay: the facts "in A" and "in B". Return κ."""
    kappa = t.scalar("kappa", positive=True)
    t.given("in A", t.G @ t.B.T, kappa * t.A, words="critical")
    t.given("in B", t.A.T @ t.G, kappa * t.B, words="critical")
    # An autoencoder with eigenvalues 25, 16, 4, 1 and κ = 9, so that 1 − κ/λ₁ = (4/5)².
    X, A = example.U * sp.diag(5, 4, 2, 1), example.U[:, 0] * sp.Matrix([[3, 4]]) * 4 / 25
    t.witness(example.at(X=X, Y=X, A=A, B=A.T, kappa=9))
    return kappa


def critical_autoencoder(t: Sequent) -> Expr:
    t.given("autoencoder", t.Y, t.X)
    return critical_with_decay(t)
