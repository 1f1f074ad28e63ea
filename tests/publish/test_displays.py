"""Displays outside the statements, and exercises, against the values given for them."""

import pytest
import sympy as sp
from chapters import unseen

from baldihornik import example
from baldihornik.checks import solved, values
from baldihornik.proof import Setting
from baldihornik.proof.typeset import tex
from baldihornik.publish.auditing import displays, exercises
from baldihornik.publish.auditing.running_text import Display, Exercise


def faults(text, excuse="", **given):
    with unseen() as reports:
        values(given)
    return " ".join(displays.faults(Display(text, 1, "", "", excuse, reports), set()))


def test_the_books_notation_needs_no_values_and_is_the_checkers():
    assert not faults(r"f(A,B)=\tfrac12\lVert Y-ABX\rVert^2")
    assert faults(r"f(A,B)=\tfrac12\lVert Y+ABX\rVert^2") and faults(r"f(A,B)=\lVert Y-ABX\rVert^2")
    for t in Setting(), Setting(general=True):
        for name in t.Sxx, t.Syx, t.Sxy, t.R, t.G, t.W, t.Sigma, t.P, t.Q(t.E, t.F):
            assert not faults(f"{tex(name)}={tex(name.args[-1])}")


def test_a_display_with_no_equals_sign_must_be_the_value_shown():
    assert not faults("x^2+1", x=3, shown=10)
    assert "is false" in faults("x^2-1", x=3, shown=10)
    assert "is not checked" in faults("x^2+1", x=3)


def test_given_values_come_before_the_books_notation():
    assert "is false" in faults("R=Y-ABX", **example.at(R=example.Y))


def test_an_excuse_covers_only_what_cannot_be_read():
    assert not faults(r"\lim x=0", "a limit")
    assert "is false" in faults(r"\lim x=0,\qquad 1+1=3", "a limit")
    assert "needs no" in faults("1+1=2", "a sum")


QUESTION = [r"\Sigma=\operatorname{diag}(3,1)", r"(1,1)^\top"]
SOLUTION = [r"\tfrac12(1,1)", r"(\tfrac12-1,-\tfrac12)=-(\tfrac12,\tfrac12)"]


@pytest.mark.parametrize(
    ("question", "solution", "fault"),
    [
        (QUESTION, SOLUTION, ""),
        ([r"\Sigma=\operatorname{diag}(3,2)"], SOLUTION, "is false"),
        ([r"(1,2)^\top"], SOLUTION, "none of its marker's data"),
        (["p=2"], SOLUTION, "is not checked"),
        (QUESTION, [SOLUTION[1], SOLUTION[0]], "does not print the answer"),
        (QUESTION, [*SOLUTION, "1+1=3"], "is false"),
        (QUESTION, [*SOLUTION, r"e^{2}\approx7.4", r"\lVert e\rVert=1", r"e^\top e=1"], ""),
        (QUESTION, [*SOLUTION, r"e^{2}\approx7.5"], "is false"),
        (QUESTION, [*SOLUTION, r"\operatorname{diag}(1,2)-I=\operatorname{diag}(1,1)"], "is false"),
    ],
)
def test_an_exercise_prints_its_markers_data_and_answer(question, solution, fault):
    with unseen() as reports:
        solved("ex-leak", sp.Matrix([[1, 1], [-1, -1]]) / 2)
    found = exercises.faults(Exercise(question, solution, solved=reports[-1:]), has_marker=True)
    assert fault in found[0] if fault else found == []


def test_a_marker_needs_a_solution_that_it_accepts():
    assert exercises.faults(Exercise(), has_marker=True)
    with unseen(), pytest.raises(AssertionError, match="refuses the solution"):
        solved("ex-leak", sp.eye(2))
