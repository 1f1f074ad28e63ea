"""Set a course's name in a font that has its letters, or refuse it."""

import subprocess
import unicodedata
from pathlib import Path

from matplotlib import get_data_path
from matplotlib.ft2font import FT2Font
from sphinx.errors import SphinxError

from .installed import INSTALL, require_tex
from .latex import escape

TEXT_FONT = "texgyrepagella-regular.otf"
# It adds Cyrillic, Greek, Armenian and Georgian. matplotlib's copy tells us which letters.
SPARE_FONT, SPARE_FILE = "DejaVu Serif", Path(get_data_path(), "fonts/ttf/DejaVuSerif.ttf")


def lacking(font: Path, text: str) -> list[str]:
    letters = FT2Font(str(font)).get_charmap()
    return [letter for letter in dict.fromkeys(text) if ord(letter) not in letters]


def course_tex(name: str, option: str = "--course") -> str:
    require_tex()
    tex = escape(unicodedata.normalize("NFC", name))
    found = subprocess.run(["kpsewhich", TEXT_FONT], stdout=subprocess.PIPE, text=True)
    if found.returncode:
        raise SphinxError(f"TeX cannot find {TEXT_FONT}. {INSTALL}")
    if not lacking(Path(found.stdout.strip()), tex):
        return tex
    if missing := lacking(SPARE_FILE, tex):
        letters = ", ".join(f"{letter} (U+{ord(letter):04X})" for letter in missing)
        raise SphinxError(f"the fonts of the PDF cannot set {letters}. Choose another {option}.")
    return rf"{{\fontspec{{{SPARE_FONT}}}[Scale=MatchLowercase]{tex}}}"
