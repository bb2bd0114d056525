"""Runs the equivalence table and writes it into the comments that mark its places on the page."""

import inspect
import re
import sys
from html import escape
from pathlib import Path

import sklearn
from sphinx.util import logging

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT))

from tests.equivalence import rows as table  # noqa: E402

logger = logging.getLogger(__name__)

STYLE = """<style>
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: .2rem 1rem; padding: .55rem 0;
        border-top: 1px solid var(--color-background-border); }
.pair > * { min-width: 0; margin: 0; }
.pair code { font-size: var(--code-font-size); overflow-wrap: anywhere; }
.pair .about { grid-column: 1 / -1; font-size: var(--font-size--small);
               color: var(--color-foreground-secondary); }
.pair .about code { font-size: inherit; }
.pair .gives { display: block; font-weight: bold; }
.pair.head { border-top: 0; font-weight: bold; }
.pair.result { border-top: 0; padding-top: 0; margin-bottom: 1rem; }
.pair.result > div::before { content: attr(data-side); display: block; font-size: var(--font-size--small);
                             color: var(--color-foreground-secondary); }
@media (max-width: 46em) {
  .pair { grid-template-columns: 1fr; }
  .pair.head { display: none; }
  .pair:not(.result) > div + div::before { content: "→ "; color: var(--color-foreground-secondary); }
}
</style>"""
HEAD = '<div class="pair head"><div>scikit-learn or other reference</div><div>Lodestar</div></div>'


def code(expression):
    """An expression with the name of its metric in bold, and a chance to break after each bracket."""
    text = escape(expression, quote=False).replace("(", "(<wbr>")
    return "<code>" + re.sub(r"^[\w.]+(?=\()", r"<b>\g<0></b>", text) + "</code>"


def row_html(row, outcome):
    options = sorted({name for case in row.cases for name in case.options})
    largest = outcome.largest_difference
    difference = f"largest difference {largest:.0e}" if largest else "identical"
    if largest and row.scale:
        difference += f" (relative to at least {row.scale:g})"
    about = [
        re.sub(r"`(.+?)`", r"<code>\1</code>", escape(row.note)),
        f"{outcome.cases} cases, {difference}.",
    ]
    if options and "options" in row.lodestar:
        about.append("Options: " + ", ".join(f"<code>{name}</code>" for name in options) + ".")
    sides = f"<div>{code(row.reference)}</div><div>{code(row.lodestar)}</div>"
    return f'<div class="pair">{sides}<p class="about">{" ".join(about)}</p></div>'


def result_text(result):
    if isinstance(result, table.Raises):
        return f"raises {result.error.__name__}"
    if isinstance(result, list | tuple):
        return f"[{', '.join(map(result_text, result))}]"
    return f"{result:.6g}" if isinstance(result, float) else repr(result)


def difference_markdown(row):
    sides = "".join(
        f'<div data-side="{side}">{code(call)}<span class="gives">{escape(result_text(result))}</span></div>'
        for side, call, result in [
            ("scikit-learn", row.reference, row.reference_gives),
            ("Lodestar", row.lodestar, row.lodestar_gives),
        ]
    )
    given = f"```python\n{row.given}\n```\n\n" if row.given else ""
    return f'**{row.title}**\n\n{given}<div class="pair result">{sides}</div>'


def checked(family, row):
    outcome = family.check(row)
    if outcome.failures:
        logger.warning("%s: %s", row.title, outcome.failures[0], location="equivalence")
    return outcome


def sections():
    """The Markdown for each marked place."""
    families, rows, differences, cases = table.all_families(), [], [], 0
    for family in families:
        if family.rows:
            outcomes = [checked(family, row) for row in family.rows]
            cases += sum(outcome.cases for outcome in outcomes)
            lines = [HEAD, *map(row_html, family.rows, outcomes)]
            if family.folded:
                lines = [
                    family.folded,
                    f"<details><summary>{len(outcomes)} rows</summary>",
                    *lines,
                    "</details>",
                ]
            rows += [f"## {family.title}", *lines]
        if family.differences:
            differences.append(f"### {family.title}")
        for row in family.differences:
            checked(family, row)
            differences.append(difference_markdown(row))
    summary = (
        f"This build ran {sum(len(family.rows) for family in families)} rows on {cases:,} cases against "
        f"**scikit-learn {sklearn.__version__}**. If you are migrating, read the "
        f"{sum(len(family.differences) for family in families)} [deliberate differences](#differences) first."
    )
    functions = dict.fromkeys(function for family in families for function in family.definitions)
    definitions = [
        f"<details><summary><code>{function.__name__}</code></summary>\n\n"
        f"```python\n{inspect.getsource(function)}```\n\n</details>"
        for function in functions
    ]
    return {"summary": [STYLE, summary], "rows": rows, "differences": differences, "definitions": definitions}


def fill_page(app, docname, source):
    if docname != "equivalence":
        return
    for path in [*ROOT.glob("lodestar/**/*.py"), *ROOT.glob("tests/equivalence/**/*.py"), Path(__file__)]:
        app.env.note_dependency(str(path))
    for place, blocks in sections().items():
        source[0] = source[0].replace(f"<!-- {place} -->", "\n\n".join(blocks))


def setup(app):
    app.connect("source-read", fill_page)
    return {"parallel_read_safe": True}
