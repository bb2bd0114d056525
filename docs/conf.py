"""Sphinx configuration. Build with ``-W``; nothing here or in the site needs a network."""

import sys
from pathlib import Path

from packaging.version import Version

import lodestar

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE / "_ext"))

project = "Lodestar"
version = release = lodestar.__version__

extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx_copybutton",
    "matplotlib.sphinxext.plot_directive",
    "equivalence_table",
    "live_results",
    "mathml",
    "reference_layout",
    "short_signatures",
]
exclude_patterns = ["_build", "_figures"]
nitpicky = True

myst_enable_extensions = ["colon_fence", "dollarmath"]
myst_heading_anchors = 2

add_module_names = False
autodoc_member_order = "bysource"
toc_object_entries = False  # Each method has a heading already.

copybutton_prompt_text = r">>> |\.\.\. |\$ "
copybutton_prompt_is_regexp = True
copybutton_exclude = ".linenos, .go, .gt"  # The "..." of a traceback is not a prompt.

plot_formats = ["svg"]
plot_include_source = True
plot_template = (HERE / "_templates" / "plot.rst.jinja").read_text(encoding="utf-8")
plot_rcparams = {
    "figure.figsize": (6, 3.6),
    "figure.constrained_layout.use": True,
    "savefig.transparent": True,  # The dark theme inverts the ink; see lodestar.css.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 11,
    "legend.frameon": False,
}

html_theme = "furo"
html_title = "Lodestar"
html_math_renderer = "mathml"
html_static_path = ["_static"]
html_css_files = ["lodestar.css", "equivalence.css"]
html_copy_source = False
html_use_index = False  # metrics.md is the index.
html_show_copyright = False
html_theme_options = {
    "light_css_variables": {"color-brand-primary": "#0b5cad", "color-brand-content": "#0b5cad"},
    "dark_css_variables": {"color-brand-primary": "#7db9f5", "color-brand-content": "#7db9f5"},
}
if Version(release).is_devrelease:
    html_theme_options["announcement"] = f"This is a development build ({release})."
