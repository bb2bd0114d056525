"""Render a signature as a caller would write it: names, defaults and a short return type.

What an argument accepts is described in words under Parameters. A type stays only where it is a
public class, which is what tells the tally form of a method from its data form.
"""

import inspect
import re
from enum import Enum
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

import lodestar

# Autodoc expands a private alias when it can import it, and prints its name when it cannot.
PLAIN_WORDS = {
    r"ndarray\[.*?dtype\[\w+\]\]|\b(Array|Floats|Integers)\b": "ndarray",
    r"\b(Hashable|Label)\b": "label",
}


def type_nodes(annotation: str) -> list[nodes.Node]:
    """Return a type in plain words, with links to the public classes in it."""
    for pattern, word in PLAIN_WORDS.items():
        annotation = re.sub(pattern, word, annotation)
    return [
        addnodes.pending_xref(
            "", nodes.Text(word), refdomain="py", reftype="class", reftarget=f"lodestar.{word}"
        )
        if word in lodestar.__all__
        else nodes.Text(word)
        for word in re.split(r"(\w+)", annotation)
    ]


def is_result_class(name: str) -> bool:
    """Tell a tally or a result from an option or a type that is not ours."""
    return name in lodestar.__all__ and not issubclass(getattr(lodestar, name), Enum)


def shorten_parameter(parameter: addnodes.desc_parameter) -> None:
    """Drop the annotation, unless it names public classes alone."""
    parts = re.fullmatch(r"(\**\w+): (.*?)(?: = (.*))?", parameter.astext())
    if parts is None:
        return
    name, annotation, default = parts.groups()
    parameter[:] = [addnodes.desc_sig_name(text=name)]
    if all(map(is_result_class, annotation.split(" | "))):
        parameter += [nodes.Text(": "), *type_nodes(annotation)]
    if default:
        parameter += nodes.inline(text=f"={default}", classes=["default_value"])


def shorten(_app: Sphinx, page: nodes.document) -> None:
    """Shorten every signature on a page."""
    for signature in page.findall(addnodes.desc_signature):
        for part in list(signature.children):
            if isinstance(part, addnodes.desc_parameterlist) and signature.parent["objtype"] != "method":
                signature.remove(part)  # Results come from `compute`; nobody calls a constructor.
            elif isinstance(part, addnodes.desc_parameterlist):
                for parameter in part.children:
                    shorten_parameter(parameter)
            elif isinstance(part, addnodes.desc_returns):
                returned = "".join(child.astext() for child in part.children)
                part[:] = type_nodes(re.sub(r"\bSelf\b", signature["class"], returned))
            elif isinstance(part, addnodes.desc_annotation):
                if part.astext().strip() in {"static", "classmethod", "property"}:
                    signature.remove(part)
                elif part.astext().startswith(":"):
                    part[:] = type_nodes(part.astext())


def link_options(_app: Sphinx, what: str, _name: str, method: Any, _options: Any, lines: list[str]) -> None:
    """Give each parameter annotated ``XLike`` a link to the enum ``X``, which lists its values."""
    if what == "method":
        for name, annotation in inspect.get_annotations(method).items():
            option = re.match(r"(\w+)Like\b", str(annotation))
            documented = [at for at, line in enumerate(lines) if line.startswith(f":param {name}:")]
            if option and option[1] in lodestar.__all__ and documented:
                lines.insert(documented[0], f":type {name}: ~lodestar.{option[1]}")


def setup(app: Sphinx) -> ExtensionMetadata:
    """Shorten signatures as each page is read."""
    app.connect("autodoc-process-docstring", link_options)
    app.connect("doctree-read", shorten)
    return {"parallel_read_safe": True}
