"""Draw how a theorem depends on the other results of the chapters."""

import textwrap
from collections.abc import Mapping
from functools import cache
from itertools import groupby
from pathlib import Path
from statistics import fmean

from ... import plots
from .audit import PROVED, Entry


def direct_supports(theorem: str, rests_on: Mapping[str, set[str]]) -> dict[str, set[str]]:
    """The results under a theorem, without the arrows that a longer path implies."""

    @cache
    def below(label: str) -> frozenset[str]:
        return frozenset(rests_on[label]).union(*map(below, rests_on[label]))

    return {
        label: rests_on[label].difference(*map(below, rests_on[label]))
        for label in rests_on
        if label == theorem or label in below(theorem)
    }


def layout(graph: Mapping[str, set[str]]) -> dict[str, tuple[float, int]]:
    """Each result stands a row above its highest use, and in that row, over those that use it."""
    users = {label: [user for user in graph if label in graph[user]] for label in graph}

    @cache
    def height(label: str) -> int:
        return max((height(user) + 1 for user in users[label]), default=0)

    place: dict[str, tuple[float, int]] = {}
    for y, labels in groupby(sorted(graph, key=height), height):
        row = sorted(labels, key=lambda label: len(graph[label]))
        row = row[::2] + row[1::2][::-1]  # those with the most above them in the middle
        row.sort(key=lambda label: fmean([place[user][0] for user in users[label]] or [0]))
        place |= {label: (k - (len(row) - 1) / 2, y) for k, label in enumerate(row)}
    return place


def draw(theorem: str, entries: Mapping[str, Entry], names: Mapping[str, str], stem: Path) -> None:
    """Write the picture as SVG and as PDF. The toolbox, on which nearly all rests, is left out."""
    numbered = {label for label in entries if names[label].split()[1][0].isdigit()}
    # Under a theorem that rests on prose, what matters is where the prose ends.
    ends = {label for label, e in entries.items() if entries[theorem].mark != e.mark == PROVED}
    supports = {x: set() if x in ends else e.rests_on & numbered for x, e in entries.items()}
    graph = direct_supports(theorem, supports)
    place = layout(graph)
    rows = max(y for _, y in place.values())
    half = max(2, *(x + 0.5 for x, _ in place.values()))
    fig, ax = plots.figure(height=0.82 * (rows + 0.6))
    ax.set(xlim=(-half, half), ylim=(-0.3, rows + 0.3))
    ax.set_axis_off()
    for label, (x, y) in place.items():
        proved, title = entries[label].mark == PROVED, entries[label].statement.title
        line = {"lw": 0.8, "ls": "-" if proved else "--"}
        line["ec"] = colour = plots.BLUE if proved else plots.ORANGE
        box = line | {"boxstyle": "round", "fc": "#e3ecf5" if proved else "white"}
        name = names[label] + proved * r" $\checkmark$"
        text = f"{name}\n{textwrap.fill(title, 19, max_lines=2, placeholder='…')}"
        ax.text(x, y, text, ha="center", va="center", size=8, bbox=box, zorder=4)
        top = 0.13 + 0.11 * text.count("\n")
        for x_0, y_0 in map(place.__getitem__, sorted(graph[label])):
            # An arrow that skips a row is bent, so that it cannot seem to stop there.
            arrow = {"arrowstyle": "-|>", "connectionstyle": f"arc3,rad={0.3 * (y_0 > y + 1)}"}
            start, end = (x_0 - (x_0 - x) / 10, y_0 - 0.18), (x + (x_0 - x) / 8, y + top)
            ax.annotate("", end, start, arrowprops=line | arrow | {"fc": colour})
    fig.savefig(f"{stem}.svg", metadata={"Date": None}, bbox_inches="tight")
    fig.savefig(f"{stem}.pdf", metadata={"CreationDate": None}, bbox_inches="tight")
