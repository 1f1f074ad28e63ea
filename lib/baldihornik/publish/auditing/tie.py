"""Tie each formula that a statement or a worked example prints to something that was checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...contents import Block
from ...report import ALL_SIZES, Derivation, Report, Values
from ...statements.sequent import ARGUED
from .formulas import Relation, parsed, relations
from .page import Statement
from .reader import Reader, reader_of, trial


@dataclass
class Tie:
    """How the formulas of one statement were checked, and what is wrong with them."""

    kinds: set[str] = field(default_factory=set)
    untied: list[str] = field(default_factory=list)  # conditions in a sentence, such as y > 0
    evaluated: list[str] = field(default_factory=list)  # formulas that only examples bear out
    faults: list[str] = field(default_factory=list)


def tie(statement: Statement, reports: Sequence[Report], claims: Mapping[str, Block]) -> Tie:
    """`reports` are those of the checks that name this statement, and `claims` are its claims."""
    outcome, proofs = Tie(), [r for r in reports if isinstance(r, Derivation)]
    # What was shown in one case of a proof does not bear out the statement.
    always = [r for r in proofs if ARGUED not in r.quotes]
    conclusions = {parsed(f) for r in always for f in (r.conclusion, *r.links) if f}
    premises = {parsed(f) for r in proofs for f in r.definitions}
    premises |= {parsed(f) for r in proofs for _, f in r.hypotheses if f}
    readers: dict[int, list[Reader]] = {}
    for report in (r for r in reports if isinstance(r, Values)):
        readers.setdefault(report.part, []).append(reader_of(report.values))

    printed: set[Relation] = set()
    links = ((f, *link) for f in statement.formulas for link in relations(f.tex, f.displayed))
    for formula, shown, options in links:
        printed.update(options)
        if not options:
            outcome.faults.append(f"${shown}$ is in no equation, so nothing can check it")
        elif conclusions.intersection(options):
            outcome.kinds.add(ALL_SIZES)
        elif premises.intersection(options):
            continue
        elif formula.displayed or options[0][1] in ("=", r"\approx") or statement.kind == "example":
            tried = trial(options[0], readers.get(formula.part) or readers.get(0, []), shown)
            outcome.faults += [] if tried.holds else [tried.fault]
            outcome.kinds |= tried.kinds
            outcome.evaluated.append(shown)
        elif formula.tex not in outcome.untied:
            outcome.untied.append(formula.tex)

    for proof in proofs:
        owed = [("", proof.conclusion)] if claims[proof.claim].kind == "claim" else []
        for words, equation in [*owed, *proof.hypotheses]:
            said = words == "(H1)" or (words and words in statement.text)
            if not (said or (equation and parsed(equation) in printed)):
                missing = (
                    repr(words) if words else f"${' '.join(equation)}$" if equation else "words="
                )
                outcome.faults.append(f"it lacks {missing}, as in its claim {proof.claim!r}")
    return outcome
