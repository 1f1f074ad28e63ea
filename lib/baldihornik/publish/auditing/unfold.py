"""What a reader can unfold under a result that is not proved: all that was checked and assumed."""

from docutils import nodes

from ...report import ALL_SIZES
from ..pages.generated import words
from .audit import Entry


def item(text: str) -> nodes.list_item:
    return nodes.list_item("", nodes.paragraph("", "", *words(text)))


def unfolding(entry: Entry) -> nodes.container:
    tests = [kind for kind in entry.checks if kind != ALL_SIZES]
    lists = {
        "Verified for all sizes:": [proof.wording for proof in entry.proofs],
        "Only evaluated on examples:": [f"${tex}$" for tex in dict.fromkeys(entry.tie.evaluated)],
        "Not checked:": [
            "The words of the statement, and the reasoning in its written proof.",
            *(f"The condition ${tex}$." for tex in entry.tie.untied),
            *(f"What its proof quotes: {source}." for source in sorted(entry.quotes)),
        ],
        "Tested by a cell:": ["; ".join(tests).capitalize() + "."] if tests else [],
    }
    box = nodes.container(classes=["unfold", "screen-only"])
    box += nodes.raw("", "<details><summary>What was checked</summary>", format="html")
    for head, texts in lists.items():
        if texts:
            box += [nodes.paragraph("", head), nodes.bullet_list("", *map(item, texts))]
    box += nodes.raw("", "</details>", format="html")
    return box
