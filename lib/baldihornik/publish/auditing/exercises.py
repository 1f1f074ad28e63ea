"""Tie the data that an exercise prints, and the answer that its solution prints, to its marker."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

import sympy as sp

from .formulas import RELATIONS, Tokens, has_number, sentences, split
from .reader import Reader, Unreadable, is_matrix, reader_of, trial
from .running_text import Exercise


def formulas(texts: Sequence[str]) -> Iterator[tuple[list[Tokens], list[str]]]:
    """The sides and the signs of each formula. A size, such as 8 × 3, is two numbers."""
    for sentence in (sentence for tex in texts for sentence in sentences(tex)):
        for part in split(sentence, r"\times".__eq__)[0]:
            yield split(part, RELATIONS.__contains__)


def entries(value: Any) -> list[Any]:
    """The numbers in a value: a matrix by rows, and a set in order."""
    if isinstance(value, sp.FiniteSet | sp.Tuple):
        items = value if isinstance(value, sp.Tuple) else sorted(value, key=entries)
        return [x for item in items for x in entries(item)]
    return list(value) if is_matrix(value) else [value]


def read(reader: Reader, sides: Sequence[Tokens]) -> list[Any]:
    """The entries of the last side that can be read, if there is one."""
    for side in reversed(sides):
        try:
            return entries(reader.evaluate(side))
        except Unreadable:
            continue
    return []


def alike(a: sp.Expr, b: sp.Expr) -> bool:
    if a.is_number and b.is_number:
        return abs(complex(a - b)) <= 1e-9 * abs(complex(b)) + 1e-12
    return isinstance(a, sp.Expr) and isinstance(b, sp.Expr) and sp.simplify(a - b) == 0


def run(printed: Sequence[list[Any]], value: Any) -> int:
    """How many of the printed items, from the first on, spell out the value by rows or columns."""
    for wanted in entries(value), entries(value.T if is_matrix(value) else value):
        for count, found in enumerate(accumulate(printed[: len(wanted)]), 1):
            if len(found) == len(wanted) and all(map(alike, found, wanted)):
                return count
    return 0


def question_faults(exercise: Exercise) -> Iterator[str]:
    stored = [exercise.solved[0].data, *(given.values for given in exercise.values)]
    on_data, bare = reader_of(*stored), []
    for sides, signs in formulas(exercise.question):
        if not signs and has_number(*sides):
            bare.append(sides[0])
        for left, sign, right in zip(sides, signs, sides[1:], strict=False):
            if sign == "=" and has_number(*sides):
                yield trial((left, sign, right), [on_data]).fault
    data = [sp.sympify(value) for values in stored for value in values.values()]
    while bare:
        printed = [read(on_data, [side]) for side in bare]
        count = max((run(printed, value) for value in data), default=0) if printed[0] else 0
        if not count:
            yield f"${' '.join(bare[0])}$ is none of its marker's data"
        del bare[: count or 1]


def solution_faults(exercise: Exercise) -> Iterator[str]:
    written = list(formulas(exercise.solution))
    for sides, signs in written:
        for link in zip(sides, signs, sides[1:], strict=False):
            holds, fault, _ = trial(link, [reader_of()])  # arithmetic needs no values
            yield fault if holds is False else ""
    exact = [sides[: (*signs, r"\approx").index(r"\approx") + 1] for sides, signs in written]
    for solved in exercise.solved:
        printed = [found for sides in exact if (found := read(reader_of(solved.at), sides))]
        for part in map(sp.sympify, solved.answer):
            if not any(run(printed[start:], part) for start in range(len(printed))):
                yield f"its solution does not print the answer {part}"


def faults(exercise: Exercise, has_marker: bool) -> list[str]:
    found = list(solution_faults(exercise))
    if exercise.solved:
        found += question_faults(exercise)
    if has_marker and not any(one.answered or exercise.shown for one in exercise.solved):
        found.append("its solution must give the answer to `solved`")
    return list(filter(None, found))
