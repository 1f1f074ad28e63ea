"""The book's own source forms: hints, answer cells and defined terms."""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import ReferenceRole, SphinxDirective
from sphinx_exercise.nodes import is_exercise_node

logger = logging.getLogger(__name__)


class answer_cell(nodes.literal_block):
    """An exercise's starter code, for the notebooks alone."""


class AnswerCell(SphinxDirective):
    has_content = True
    optional_arguments = 1  # a language may follow, as after {code-cell}

    def run(self) -> list[nodes.Node]:
        self.assert_has_content()
        code = "\n".join(self.content)
        cell = answer_cell(code, code, language="python")
        self.set_source_info(cell)
        return [cell]


class Term(ReferenceRole):
    """A term where it is defined: {dfn}`saddle`, or {dfn}`saddles <saddle; saddle point>`.

    The brackets give its entry in the index and the glossary, and then its other names.
    """

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        inliner: Any = self.inliner
        words, messages = inliner.parse(self.title, self.lineno, None, inliner.parent)
        names = (" ".join(name.split()) for name in re.split(r"(?<!\\);", self.target))
        entry, *others = [name for name in names if name] or [self.title]
        term = nodes.emphasis(self.rawtext, "", *words, entry=entry, other_names=others)
        term["classes"].append("dfn")
        return [term], messages


def tie_to_exercises(app: Sphinx, page: nodes.document) -> None:
    """Give each hint the label of its exercise. Warn of a form that has none."""
    for hint in page.findall(nodes.hint):
        before: Any = hint.previous_sibling()
        if is_exercise_node(before):
            hint["target_label"] = before["label"]
        elif isinstance(before, nodes.hint):
            hint["target_label"] = before.get("target_label")
        else:
            logger.warning("a hint must come directly after its exercise", location=hint)
    placed = [cell for task in page.findall(is_exercise_node) for cell in task.findall(answer_cell)]
    for cell in page.findall(answer_cell):
        if cell not in placed:
            logger.warning("an answer-cell must be inside an exercise", location=cell)


def skip(translator: Any, node: nodes.Element) -> None:
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_node(answer_cell, html=(skip, None))
    app.add_directive("answer-cell", AnswerCell)
    app.add_role("dfn", Term(), override=True)
    app.connect("doctree-read", tie_to_exercises)
