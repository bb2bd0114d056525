"""Lay out autodoc's output as a reference page: summary, signature, then the named sections."""

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.domains.python import ObjectEntry
from sphinx.util.typing import ExtensionMetadata

import lodestar


def lead_with_summaries(_app: Sphinx, page: nodes.document) -> None:
    """Put the summary above the signature, for each method that has a section of its own."""
    for method in list(page.findall(addnodes.desc)):
        if method["objtype"] == "method" and isinstance(method.parent, nodes.section):
            content = method.children[-1]
            if content.children and isinstance(content.children[0], nodes.paragraph):
                method.parent.insert(method.parent.index(method), content.children.pop(0))


def name_exceptions(_app: Sphinx, page: nodes.document) -> None:
    """Label ``:raises:`` fields "Exceptions"."""
    for name in page.findall(nodes.field_name):
        if name.astext() == "Raises":
            name[:] = [nodes.Text("Exceptions")]


def link_class_to_title(app: Sphinx, page: nodes.document) -> None:
    """Make a page whose title is a public name the target of links to that class."""
    section = page.next_node(nodes.section)
    if section is not None and (title := section[0].astext()) in lodestar.__all__:
        target = ObjectEntry(app.env.docname, section["ids"][0], "class", aliased=False)
        app.env.domains.python_domain.objects[f"lodestar.{title}"] = target


def setup(app: Sphinx) -> ExtensionMetadata:
    """Apply the layout to each page as it is read."""
    for step in (lead_with_summaries, name_exceptions, link_class_to_title):
        app.connect("doctree-read", step)
    return {"parallel_read_safe": True}
