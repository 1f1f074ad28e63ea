"""Which edition a copy is, and how to cite it. The version and the date are in CITATION.cff."""

import re
import textwrap
from datetime import date
from pathlib import Path
from typing import Any

import yaml
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.docutils import SphinxDirective

from ...proof.wording import listed


def read_citation(app: Sphinx, config: Config) -> None:
    cff = yaml.load(Path(app.srcdir, "CITATION.cff").read_bytes(), yaml.BaseLoader)
    config.version = config.release = cff["version"]
    released = date.fromisoformat(cff["date-released"])
    config.today = f"{released.day} {released:%B %Y}"
    names = ("name", "given-names", "family-names")
    config.author = ", ".join(" ".join(a[x] for x in names if x in a) for a in cff["authors"])
    config.html_context |= {"released": config.today}


def spans(numbers: list[int]) -> str:
    """Such as "Chapters 1 to 6 and 9"."""
    firsts = [n for n in numbers if n - 1 not in numbers]
    lasts = [n for n in numbers if n + 1 not in numbers]
    runs = [f"{a} to {b}" if a < b else f"{a}" for a, b in zip(firsts, lasts, strict=True)]
    return f"{'Chapters' if len(numbers) > 1 else 'Chapter'} {listed(runs)}"


class Imprint(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        env: Any = self.env
        config, chapters = self.config, env.book.chapters
        kept = [int(n) for p, n in chapters.items() if n.isdigit() and p not in config.left_out]
        edition = "the edition with solutions."
        if config.student:
            edition = "the student edition, which has hints but no solutions."
        if chapters.keys() & config.left_out:
            edition += (
                f" It has only {spans(kept)}, with the numbers of the whole book. A result that"
                " a chapter cites from those left out is stated at that chapter’s end."
            )
        cite = nodes.paragraph("", f"To cite the book: {config.author}, ")
        cite += nodes.emphasis("", config.project)
        cite += nodes.Text(f", version {config.version}, {config.today}.")
        if url := config.html_theme_options.get("repository_url"):
            cite += nodes.Text(" For its sources, and to report an error, see ")
            cite += [nodes.reference("", url, refuri=url), nodes.Text(".")]
        return [nodes.paragraph("", f"This is {edition}"), cite]


def describe(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """For search engines and the previews of links: how the page opens, without TeX's signs."""
    opening = tree and (tree.next_node(nodes.paragraph) or tree.next_node(nodes.title))
    text = re.sub(r"[\\{}]", "", opening.astext()) if opening else app.config.project
    context["description"] = textwrap.shorten(text, 200, placeholder=" …")


def setup(app: Sphinx) -> None:
    app.add_directive("imprint", Imprint)
    app.connect("config-inited", read_citation)
    app.connect("html-page-context", describe)
