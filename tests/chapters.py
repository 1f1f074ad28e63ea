"""Read the pages and run their cells in this process, so that they can be altered."""

import contextlib
import functools
import io
import multiprocessing
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest import mock

from building import ROOT
from docutils import nodes
from jupyter_book.config import get_final_config
from myst_nb.core.read import read_myst_markdown_notebook
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from baldihornik import plots
from baldihornik.publish.auditing.running_text import take
from baldihornik.report import Chain, Report, shown_on

SOURCES = {path.stem: path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("book/*.md"))}
CHAPTERS = [name for name in SOURCES if name[0].isdigit()]
WITH_CODE = [name for name, text in SOURCES.items() if "{code-cell}" in text]
WHOLE = {}  # the tree of each page, before its unseen cells are dropped
SCRATCH = tempfile.TemporaryDirectory()


@functools.cache
def code_cells(page):
    notebook = read_myst_markdown_notebook(SOURCES[page])
    return {k: cell for k, cell in enumerate(notebook.cells) if cell.cell_type == "code"}


def cells(page):
    return [cell.source for cell in code_cells(page).values()] if page in WITH_CODE else []


@functools.cache
def parsed(page):
    """One page as Sphinx reads it, with no cell run: its tree, and what the audit takes from it."""
    settings = {"external_toc_path": str(ROOT / "_toc.yml"), "nb_execution_mode": "off"}
    settings["latex_individualpages"] = False
    config, _ = get_final_config(user_yaml=ROOT / "_config.yml", cli_config=settings)
    work, name = Path(SCRATCH.name, page), f"book/{page}"

    def only_this_page(app, env, pages):
        pages[:] = {app.config.root_doc, name}

    def keep_whole(app, tree):
        WHOLE[app.env.docname] = tree.deepcopy()

    with patch_docutils(None), docutils_namespace():
        app = Sphinx(ROOT, None, work / "out", work / "trees", "dummy", config, None, io.StringIO())
        app.connect("env-before-read-docs", only_this_page)
        app.connect("doctree-read", keep_whole, priority=300)
        app.builder.read()
    return app.env.get_doctree(name), app.env.metadata[name]["page"]


@functools.cache
def starters(page):
    """The code that each exercise gives a student to complete."""
    return {
        node["label"]: code.astext()
        for node in parsed(page)[0].findall(nodes.Element)
        if "exercise" in node["classes"]
        for code in node.findall(nodes.literal_block)
    }


@contextlib.contextmanager
def unseen():
    """Draw and display nothing. Yield the list of the reports that checks make."""
    reports = []

    def keep(shown):
        if isinstance(shown, Report) and not isinstance(shown, Chain):
            reports.append(shown)

    with (
        mock.patch.multiple(plots, show=mock.DEFAULT, scrub=mock.DEFAULT),
        shown_on(keep),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        yield reports


@functools.cache
def run(page):
    """Run a page from top to bottom. Return its namespace, its reports, and those of each cell."""
    namespace, by_cell = {}, {}
    for index, cell in code_cells(page).items() if page in WITH_CODE else ():
        with unseen() as by_cell[index]:
            exec(cell.source, namespace)
    return namespace, [report for own in by_cell.values() for report in own], by_cell


@functools.cache
def prose(page):
    """The displays and exercises of a page, as the build sees them."""
    parsed(page)
    tree = WHOLE[f"book/{page}"].deepcopy()
    for cell in list(tree.findall(nodes.container)):
        cell.extend(nodes.comment(report=r) for r in run(page)[2].get(cell.get("cell_index"), ()))
    return take(tree)


def reports_on(label):
    """What the checks of a label report, on whichever pages they run."""
    pages = [page for page in WITH_CODE if f'"{label}"' in "".join(cells(page))]
    return [report for page in pages for report in run(page)[1] if report.label == label]


def model(page):
    """A page as the build sees it, with the checks that other pages make of its statements."""
    own = parsed(page)[1]
    return replace(own, reports=[("", r) for s in own.statements for r in reports_on(s.label)])


def attempt(source, namespace, seconds=60):
    """Run a cell in a forked process, leaving the namespace alone. Return its error, or ""."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def child():
        try:
            exec(source, namespace)
            sender.send("")
        except Exception as error:
            sender.send(f"{type(error).__name__}: {error}")

    process = context.Process(target=child)
    process.start()
    outcome = receiver.recv() if receiver.poll(seconds) else "TimeoutError"
    process.kill()
    process.join()
    return outcome
