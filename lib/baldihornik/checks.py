"""Checks that name the result they back, and say what kind of evidence they are.

Each takes the label of a numbered result. It raises `AssertionError` or `NotProved`, or reports
a pass, and the appendix "What is checked, and how" is made from those reports.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from .answers import mark
from .contents import contents, helpers, load, name_of
from .proof import NotProved, Proof
from .proof.kernel import Plain, require
from .report import EXACT, FLOATING, SYMBOLIC, Evidence, Solved, Values, display, printable
from .statements import proving

__all__ = ["below", "close", "equal", "fails", "proved", "proving", "solved", "values"]

DATA = int, float, list, tuple, set, np.ndarray, sp.Expr, sp.MatrixBase  # of a marker


class Failed(Plain, AssertionError):
    pass


def close(result: str, a: ArrayLike, b: ArrayLike, tol: float = 1e-10) -> None:
    """Check a = b in floating point, relative to the largest entry, or to 1 if that is larger."""
    a, b = (
        np.real_if_close(np.asarray(x, dtype=complex), tol=np.finfo(float).tiny) for x in (a, b)
    )
    _demand(result, a.size > 0 and b.shape in (a.shape, ()), f"shapes {a.shape} and {b.shape}")
    _demand(result, np.isfinite(a).all() and np.isfinite(b).all(), "a side is not finite")
    a, b = np.broadcast_arrays(a, b)
    worst = np.unravel_index(np.abs(a - b).argmax(), a.shape)
    error = abs(a[worst] - b[worst]) / max(np.abs(a).max(), np.abs(b).max(), 1.0)
    _demand(result, error <= tol, _differ(worst, f"{a[worst]:.12g}", f"{b[worst]:.12g}"))
    _passed(result, FLOATING, f"error {error:.0e}" if error else "no error")


def equal(result: str, a: Any, b: Any) -> None:
    """Check a = b exactly, for SymPy numbers, expressions or matrices, or lists of those."""
    symbolic = False
    for place, M, N in _pairs(result, a, b, ()):
        differences = (M.to_DM(field=True) - N.to_DM(field=True)).to_Matrix()
        for i, j in np.ndindex(M.shape):
            entry = (*place, i, j) if len(M) > 1 else place
            if sp.simplify(differences[i, j]) != 0:
                _demand(result, False, _differ(entry, sp.factor(M[i, j]), sp.factor(N[i, j])))
        symbolic |= bool(M.free_symbols | N.free_symbols)
    _passed(result, SYMBOLIC if symbolic else EXACT)


def below(result: str, a: Any, b: Any) -> None:
    """Check a < b: for SymPy numbers exactly, and otherwise entry by entry in floating point."""
    exact = isinstance(a, sp.Rational | int) and isinstance(b, sp.Rational | int)
    a, b = np.broadcast_arrays(a, b)
    margins = np.subtract(b, a, dtype=object if exact else float)
    _demand(result, np.size(margins) > 0, "there is nothing to compare")
    worst = np.unravel_index(np.argmin(margins), a.shape)
    margin = np.asarray(margins)[worst]
    left = a[worst] + 0  # or -0.0 is printed with its sign
    _demand(result, margin > 0, f"{left} is not below {b[worst]}{_at(worst)}")
    _passed(result, EXACT if exact else FLOATING, f"margin {float(margin):.2g}")


def proved(result: str, proof: Proof, example: Mapping[str, object]) -> None:
    """Show a verified chain, once an exact example has shown that its hypotheses are consistent.

    The chain is not compared with the statement of the result, and earns it no tick: `proving`
    does both.
    """
    proof.evaluate(example)
    display(proof)
    print(
        printable(f"Verified for all sizes, but not compared with what {name_of(result)} states.")
    )


def values(
    label: str | Mapping[str, Any] = "",
    given: Mapping[str, Any] = {},
    /,
    part: int = 0,
    **more: Any,
) -> None:
    """Give the values on which the build tests printed formulas.

    They serve the statement, example or exercise with this label, and without one, the displays
    above the cell. A key is the name of a symbol, such as `lambda_1`, or a piece of TeX. With
    `part`, the values serve only that item of a numbered list.
    """
    label, given = (label, given) if isinstance(label, str) else ("", {**label, **given})
    display(Values(label, part, _stored({**given, **more})))


def solved(exercise: str, *answer: Any, **at: Any) -> None:
    """Assert that an answer is right, and have the build find it, and the data, on the page.

    `at` gives values to the letters of a formula. An answer that is a function is called on them.
    If the solution shows its code, give no answer.
    """
    if answer and not mark(exercise, *answer):
        raise Failed(f"{name_of(exercise)}: its marker refuses the solution")
    block = contents().find(exercise, "marker")[""]
    shared = helpers(contents(), block.page)
    own = {name: x for name, x in load(block).items() if x is not shared.get(name)}
    data = {name: x for name, x in own.items() if isinstance(x, DATA)}
    results = [x(*at.values()) for x in answer if callable(x)]
    parts = [x for x in answer if not callable(x)]
    parts += [x for result in results for x in (result if type(result) is tuple else [result])]
    printed = _stored(dict(enumerate(x for x in parts if not isinstance(x, bool | np.bool_))))
    display(Solved(exercise, _stored(data), bool(answer), [*printed.values()], _stored(at)))


@contextmanager
def fails() -> Iterator[None]:
    """Expect the enclosed check to fail, and show why it did. If it passes, that is an error."""
    try:
        yield
    except (AssertionError, NotProved) as error:
        print(printable(f"✗ Refused, as expected. {error}"))
    else:
        raise Failed("This check was meant to fail, but it passed.")


def _stored(named: Mapping[Any, Any]) -> dict[Any, str]:
    def stored(value: Any) -> str:
        if isinstance(value, set | frozenset):
            value = sp.FiniteSet(*value)
        elif isinstance(value, list | tuple | np.ndarray):
            value = sp.Matrix(value) if np.ndim(value) else np.asarray(value).item()
        return str(sp.srepr(sp.sympify(value, strict=True)))

    return {name: stored(value) for name, value in named.items()}


def _pairs(result: str, a: Any, b: Any, place: tuple[int, ...]) -> Iterator[Any]:
    """The matrices to compare, each pair with its place in the lists. A lone 0 fits any shape."""
    zero = not isinstance(b, list | tuple) and _matrix(b) == sp.zeros(1, 1)
    if isinstance(a, list | tuple) and (zero or isinstance(b, list | tuple)):
        b = [0] * len(a) if zero else b
        _demand(result, 0 < len(a) == len(b), f"lists of lengths {len(a)} and {len(b)}")
        for i, (x, y) in enumerate(zip(a, b, strict=True)):
            yield from _pairs(result, x, y, (*place, i))
        return
    M = _matrix(a)
    N = sp.zeros(*M.shape) if zero else _matrix(b)
    _demand(result, len(M) > 0 and M.shape == N.shape, f"shapes {M.shape} and {N.shape}")
    finite = not any(K.has(sp.nan, sp.oo, -sp.oo, sp.zoo) for K in (M, N))
    _demand(result, finite, "a side is not finite")
    yield place, M, N


def _matrix(value: Any) -> sp.Matrix:
    M = sp.Matrix(value if isinstance(value, sp.MatrixBase | list | tuple) else [value])
    require(not M.has(sp.Float), "an exact check was given a float: use close, or sympy.Rational")
    return M


def _at(entry: tuple[Any, ...]) -> str:
    return f" at entry {list(map(int, entry))}" if entry else ""


def _differ(entry: tuple[Any, ...], a: object, b: object) -> str:
    return f"the two sides differ{_at(entry)}: {a} on the left, {b} on the right"


def _demand(result: str, holds: object, cause: str) -> None:
    if not holds:
        raise Failed(f"{name_of(result)}: {cause}")


def _passed(result: str, kind: str, detail: str = "") -> None:
    evidence = ", ".join(filter(None, [kind, detail]))
    display(Evidence(result, kind, f"{name_of(result)} passed a test: {evidence}"))
