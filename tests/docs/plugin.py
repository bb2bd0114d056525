"""A pytest plugin that runs every ``pycon`` example in the docs and the README.

The examples of one page share a namespace and run in order.
"""

import doctest
from pathlib import Path

from matplotlib import pyplot
from sybil import Sybil
from sybil.evaluators.doctest import DocTestEvaluator
from sybil.parsers.abstract import DocTestStringParser
from sybil.parsers.myst import CodeBlockParser

ROOT = Path(__file__).parents[2]


def pycon_examples(document):
    """Yield each prompt of each ``pycon`` fence, which Sybil's own MyST parsers pass over."""
    prompts = DocTestStringParser(DocTestEvaluator(doctest.ELLIPSIS))
    for fence in CodeBlockParser("pycon")(document):
        for example in prompts(fence.parsed, document.path):
            example.adjust(fence, fence.parsed)
            yield example


def close_figures(_namespace):
    pyplot.close("all")


EXAMPLES = Sybil([pycon_examples], path=str(ROOT), patterns=["*.md"], teardown=close_figures)
pytest_collect_file = EXAMPLES.pytest()
