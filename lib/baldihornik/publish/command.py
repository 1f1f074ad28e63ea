"""The `baldihornik` command."""

import argparse
import atexit
import gc
import os
import signal
import sys
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from ..contents import sources
from .delivery import WORK


def locate() -> tuple[Path, Path]:
    """The folder with the book's sources, and the one under which builds may write."""
    here = Path.cwd()
    for folder in here, *here.parents:
        if (folder / "_toc.yml").is_file() and (folder / "lib" / "baldihornik").is_dir():
            return folder, folder
    return sources(), here


def serve(folder: Path, port: int) -> None:
    from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
    from mimetypes import MimeTypes

    class Handler(SimpleHTTPRequestHandler):
        # Python's own table. The default adds the Windows registry's, where a script may be text.
        extensions_map = MimeTypes().types_map[True]

    handler = partial(Handler, directory=str(folder))
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), handler)
    except (OSError, OverflowError) as error:
        sys.exit(f"baldihornik: cannot serve on port {port}: {error}. Choose another --port.")
    with server:
        print(f"Serving at http://127.0.0.1:{server.server_port}/ until Ctrl-C", flush=True)
        server.serve_forever()


def open_lab(source: Path, folder: Path) -> None:
    """Run JupyterLab in this process, so that it has Ctrl-C to itself."""
    from jupyterlab.labapp import main

    from .running.cache import environment

    os.environ.update(environment(source))  # for its kernels
    sys.stdout.flush()
    main(["--LabApp.default_url=/lab/tree/intro.ipynb", str(folder)])


def check_destination(source: Path, base: Path, args: argparse.Namespace) -> None:
    out = args.out / "book" if args.product == "html" else args.out  # a site has a folder book/
    for folder in source / "book", source / "lib":
        if out.is_relative_to(folder.resolve()):
            sys.exit(f"baldihornik: {folder} holds the book's sources. Choose another --out.")
    for folder in (base / work for work in WORK.values()):
        if out.is_relative_to(folder.resolve()):
            sys.exit(f"baldihornik: a build may empty {folder}. Choose another --out.")


def run(source: Path, base: Path, args: argparse.Namespace) -> None:
    """Build, once no other build is using the working files."""
    from sphinx.errors import SphinxError  # late, so that --help is quick

    from . import products
    from .pages.outline import choose_chapters, left_out

    try:
        args.chapters = choose_chapters(source, args.chapters)
        args.left_out = left_out(source, args.chapters, args.student)
        lock = FileLock(base / "_build" / ".lock")
        try:
            turn = lock.acquire(blocking=False)
        except Timeout:
            print(f"Waiting for another build in {base}", flush=True)
            turn = lock.acquire()
        with turn:
            print(f"Building the book in {source}", flush=True)
            print(f"Done: {getattr(products, args.product)(source, base, args)}")
    except (SphinxError, OSError) as error:
        sys.exit(f"baldihornik: {error}")


def one_line(text: str) -> str:
    return " ".join(text.split())


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="baldihornik", description="Build No Spurious Minima, running every check in it."
    )
    commands = parser.add_subparsers(required=True, dest="command")
    for name, product, default, summary in [
        ("html", "html", "_build/html", "build the website"),
        ("serve", "html", "_build/html", "build the website, and serve it to this computer alone"),
        ("pdf", "pdf", "_build/pdf", "build the PDF with XeLaTeX"),
        ("notebooks", "notebooks", "notebooks", "write the notebooks, keeping any you changed"),
        ("lab", "notebooks", "notebooks", "write the notebooks, and open them in JupyterLab"),
        ("sheet", "sheet", "sheet", "make a problem sheet, with its solutions and its notebook"),
        ("slides", "slides", "slides", "make a Beamer deck for each chapter"),
    ]:
        command = commands.add_parser(name, help=summary, description=summary)
        command.add_argument("--out", type=Path, metavar="DIR", help=f"default: {default}")
        command.add_argument("--chapters", metavar="LIST", help="only these, as in 1-6,9")
        command.add_argument("--student", action="store_true", help="leave out the solutions")
        command.add_argument(
            "--course", type=one_line, default="", metavar="TEXT", help="the course's name"
        )
        command.set_defaults(product=product, default_out=default)
        if product == "html":
            command.add_argument("--pdf", action="store_true", help="offer the PDF on the site")
            command.add_argument("--live", action="store_true", help="run cells in the page")
        if product in ("html", "pdf", "sheet"):
            command.add_argument(
                "--paper", choices=["a4", "letter"], default="a4", help="default: a4"
            )
    named = commands.choices
    named["pdf"].add_argument(
        "--handouts", action="store_true", help="also write a PDF per chapter"
    )
    named["serve"].add_argument("--port", type=int, default=8000, help="default: 8000")
    named["sheet"].add_argument(
        "exercises", nargs="+", metavar="EXERCISE", help="a number or a label: 2.1, ex-flat"
    )
    for option, default, summary in (
        ("--title", "Problem sheet", "a heading"),
        ("--due", "", "a date"),
    ):
        named["sheet"].add_argument(option, type=one_line, default=default, help=summary)
    named["sheet"].add_argument("--no-hints", action="store_true", help="leave out the hints")
    return parser.parse_args()


def save_time() -> None:
    """These take a third off a build whose cells are cached."""
    # A page is a large graph with cycles, which the collector would search again and again.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # On import, jsonschema spends over a second compiling this optional grammar, for a format
    # that no notebook uses. It has no setting for that, and JupyterLab installs the package.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]


def main() -> None:
    args = arguments()
    source, base = locate()
    args.out = (args.out or base / args.default_out).resolve()
    check_destination(source, base, args)
    save_time()
    try:
        run(source, base, args)
        if args.command == "lab":
            open_lab(source, args.out)
        elif args.command == "serve":
            serve(args.out, args.port)
    except KeyboardInterrupt:
        print("\nbaldihornik: interrupted", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)
