"""Small books, and the command: as a user runs it, or forked with its imports already made."""

import importlib
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "baldihornik"]
STREAMS = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
FORKS = multiprocessing.get_context("forkserver")
IMPORTS = """baldihornik.publish.command baldihornik.publish.products baldihornik.publish.extension
sphinx.builders.html sphinx.builders.latex sphinx.writers.latex
sphinx.ext.autodoc sphinx.domains.c sphinx.domains.cpp sphinx_book_theme sphinx_design sphinx_proof
sphinxcontrib.bibtex myst_nb.sphinx_ext jupyter_cache.cache.main IPython.lib.lexers pytest"""
FORKS.set_forkserver_preload(IMPORTS.split())
TOP = "_config.yml CITATION.cff LICENSE README.md Makefile pyproject.toml requirements.txt"
HEADER = "---\nfile_format: mystnb\nkernelspec: {name: python3, display_name: Python 3}\n---\n\n"


def write_book(root, toc, pages, newline=None):
    """A checkout with the book's library and looks, and these pages."""
    for folder in "lib", "docs", "book/_static", "book/_print":
        shutil.copytree(ROOT / folder, root / folder, ignore=shutil.ignore_patterns(".*"))
    for name in TOP.split():
        shutil.copy(ROOT / name, root / name)
    shutil.copy(ROOT / "book/references.bib", root / "book")
    (root / "_toc.yml").write_text(toc, newline=newline)
    for name, text in pages.items():
        (root / "book" / f"{name}.md").write_text(text, encoding="utf-8", newline=newline)
    return root


def require(program):
    """The path of a program. Without it a test is skipped, except in CI, where it fails."""
    path = shutil.which(program)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path


def start(*arguments, **options):
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **STREAMS, **options)


def sampled(cases, *quick):
    """`make test` runs the quick cases, and `make exhaustive` the others."""
    assert set(quick) <= set(cases)
    return [pytest.param(x, marks=[] if x in quick else pytest.mark.exhaustive) for x in cases]


def main(module, arguments, cwd, env, log):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    with open(log, "a") as file:
        for stream in sys.stdout, sys.stderr:
            os.dup2(file.fileno(), stream.fileno())
            stream.reconfigure(encoding="utf-8", line_buffering=True)
    sys.argv = ["baldihornik", *arguments]
    importlib.import_module(module).main()


def run(*arguments, cwd=ROOT, command=None, env=None, module="baldihornik.publish.command"):
    """Given a `command`, start it afresh. A fork saves the seconds that importing Sphinx takes."""
    arguments = list(map(str, arguments))
    if command:
        return subprocess.run([*command, *arguments], cwd=cwd, env=env, **STREAMS)
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as log:
        process = FORKS.Process(
            target=main, args=(module, arguments, cwd, dict(env or os.environ), log.name)
        )
        process.start()
        process.join()
        return subprocess.CompletedProcess(arguments, process.exitcode, log.read())


def succeed(*arguments, **options):
    result = run(*arguments, **options)
    assert result.returncode == 0, result.stdout
    return result.stdout


def fail(*arguments, **options):
    result = run(*arguments, **options)
    assert result.returncode != 0, result.stdout
    return result.stdout
