"""Authors' text as HTML. Whatever markup it holds is shown, not obeyed."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from theorycheck.report.mathml import math
from theorycheck.report.plaintext import INLINE_MATH

_CODE = re.compile(r"`([^`\n]+)`")
# Tokens that the style sheet leaves uncoloured need no element.
_UNCOLOURED = re.compile(r'<span class="(?:n|p|o|w)">([^<]*)</span>')
_AFTER_FORMULA = re.compile(r"</math>((?:</span>)+)([,.;:?!)\]]+)")
_BEFORE_FORMULA = re.compile(
    r'([(\[]{1,3})((?:<span class="math inline">)?<span class="formula">(?:<span>)+)<math>'
)
_HEADING = re.compile(r"<(/?)h[1-6]>")


def _typeset(latex: str, options: Mapping[str, Any]) -> str:
    return math(latex, options["display_mode"])


# Images are off because one would be fetched from the network.
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable("image")
    .use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
        renderer=_typeset,
    )
)


def markdown(text: str) -> Markup:
    """Markdown with mathematics. Its headings rank below those of the report."""
    return _punctuated(_HEADING.sub(r"<\1h5>", _MARKDOWN.render(text)))


def prose(text: str) -> Markup:
    """Plain text in which `$...$` is mathematics, and backticks mark code."""
    parts = INLINE_MATH.split(text)
    return _punctuated("".join(math(p) if i % 2 else _words(p) for i, p in enumerate(parts)))


def _punctuated(html: str) -> Markup:
    """Move punctuation into the formula that it touches, or a line could break between the two."""
    return Markup(_AFTER_FORMULA.sub(r"</math>\2\1", _BEFORE_FORMULA.sub(r"\2\1<math>", html)))


def _words(text: str) -> Markup:
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(text))))


@lru_cache(maxsize=1024)
def python(code: str) -> Markup:
    coloured = highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))
    return Markup(_UNCOLOURED.sub(r"\1", coloured).rstrip())
