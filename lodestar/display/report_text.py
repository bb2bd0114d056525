"""The fixed-width layout of a classification report, column for column the one that scikit-learn prints."""

from __future__ import annotations

from collections.abc import Sequence

# A name, three rates (None leaves one blank) and the support.
Line = tuple[str, float | None, float | None, float, float]


def report_text(classes: Sequence[Line], summaries: Sequence[Line], digits: int) -> str:
    """Lay out a heading, the classes and the summaries, with an empty line between them."""
    width = max(digits, *(len(line[0]) for line in (*classes, *summaries)))

    def aligned(name: str, cells: Sequence[str]) -> str:
        return "  ".join([name.rjust(width), " ".join(cell.rjust(9) for cell in cells)]) + "\n"

    def written(line: Line) -> str:
        rates = ["" if rate is None else f"{rate:.{digits}f}" for rate in line[1:4]]
        return aligned(line[0], [*rates, str(line[4])])

    heading = aligned("", ["precision", "recall", "f1-score", "support"])
    return "\n".join([heading, "".join(map(written, classes)), "".join(map(written, summaries))])
