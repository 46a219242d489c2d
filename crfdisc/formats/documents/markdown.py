"""The prose of a Markdown file."""

import re

from markdown_it import MarkdownIt

from crfdisc.formats.documents.web import fragment_text

_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n\s*(?=[\w\"#-]+ *[:=]|#).*?\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M
)
# Common additions to CommonMark: attribute lists, footnote labels, formulas, task boxes
# and the marks of definition lists.
_ADDITIONS = re.compile(
    r"\{[:#][^{}\n]{0,500}\}|\[\^[^\]\s]{1,50}\]:?|^\$\$[^$]{1,2000}\$\$ *$|(?<=[-*] )\[[ xX]\] "
    r"|^\^$",
    re.MULTILINE,
)
_MARKDOWN_INSIDE = re.compile(r'(markdown="1"[^<>\n]{0,200}>)$', re.MULTILINE)


def markdown_text(markdown: str, source: str) -> str:
    """Leave out front matter, code blocks, link targets and struck-out words."""
    body = _ADDITIONS.sub("", _FRONT_MATTER.sub("", markdown, count=1))
    body = body.replace("\n: ", "\n\n")
    renderer = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    html = renderer.render(_MARKDOWN_INSIDE.sub(r"\1\n", body))
    return fragment_text(re.sub("<(/?)s>", r"<\1del>", html), source)
