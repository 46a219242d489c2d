"""The text of a web page or other HTML, as paragraphs."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crfdisc.core.errors import InputError

MAX_OPEN_TAGS = 20_000

_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section
    summary table td th tr ul""".split()
)
_NOT_PROSE = """script, style, noscript, template, svg, math, iframe, object, video, audio, canvas,
    select, textarea, button, del, rt, rp, pre:has(code), sup:has(a), a:has(> sup:only-child),
    [hidden], [aria-hidden=true], [style*='display:none'], [style*='display: none']"""
_LANDMARKS = """nav, aside, footer, dialog, menu, [role=navigation], [role=banner], [role=search],
    [role=contentinfo], [role=complementary], [role=dialog]"""
_FURNITURE = re.compile(
    r"""(?:^|[\s_-])(?:nav|navbar|navbox|navigation|menu|sidebar|footer|masthead|breadcrumbs?
    |cookies?|consent|newsletter|share|sharing|related|advert|advertisement|ads|promo|toc|noprint
    |editsection|headerlink|sr-only|visually-hidden)(?=$|[\s_-])""",
    re.VERBOSE | re.IGNORECASE,
)
_NESTING_TAG = re.compile(
    r"<(/?)(?:div|span|b|i|em|strong|font|ul|ol|dl|section|blockquote|table)\b", re.IGNORECASE
)
_SPACES = re.compile(r"[ \t\r\n\f]+")
_BREAK = "\n\n"


def page_text(html: str, source: str) -> str:
    """Keep a page's main text: what its markup calls main, less menus and their like."""
    body = _parsed(html, source)
    size = len(body.text())
    _remove(body.css(_LANDMARKS), below=0.9 * size)
    mains = body.css("main, [role=main]") + body.css("article")
    size = len("".join(body.text().split()))
    main = next((x for x in mains if len("".join(x.text().split())) > size / 2), body)
    named = (
        node
        for node in main.css("[class], [id]")
        if _FURNITURE.search(f"{node.attributes.get('class')} {node.id}")
        and not re.fullmatch(r"h\d|p|section", node.tag or "")  # their IDs repeat their titles
    )
    _remove([*named, *body.css("body > header")], below=len(main.text()) / 3)
    _remove([link for link in main.css("a") if link.text().strip() in ("#", "\u00b6")])
    _remove(list(filter(_is_only_links, main.css("li, div"))), below=len(main.text()) / 3)
    return _paragraphs(main)


def fragment_text(html: str, source: str) -> str:
    """Keep all the prose of HTML that was made from a document."""
    return _paragraphs(_parsed(html, source))


def _parsed(html: str, source: str) -> LexborNode:
    depth = 0
    for tag in _NESTING_TAG.finditer(html):  # the parser's time grows with the square of depth
        depth = max(0, depth + (-1 if tag[1] else 1))
        if depth > MAX_OPEN_TAGS:
            raise InputError(f"{source}: over {MAX_OPEN_TAGS:,} tags are open at once; close them")
    body = LexborHTMLParser(html).body
    if body is None:
        raise InputError(f"{source}: a set of frames, with no text; give the pages that it shows")
    _remove([node for node in body.css(_NOT_PROSE) if node.tag != "body"])
    return body


def _remove(nodes: list[LexborNode], below: float = float("inf")) -> None:
    """Remove nodes with less text than `below`. A large one is the page, whatever its name."""
    for node in [node for node in nodes if len(node.text()) < below]:
        node.decompose(recursive=False)


def _is_only_links(node: LexborNode) -> bool:
    children = list(node.iter())
    bare = not any(map(str.isalnum, node.text(deep=False)))
    return bool(children) and bare and all(child.tag == "a" for child in children)


def _paragraphs(root: LexborNode) -> str:
    blocks = re.split(r"\n\s*\n", "".join(_strings(root)))
    tidied = (re.sub(" *\n *", "\n", re.sub(" +", " ", block)).strip() for block in blocks)
    return _BREAK.join(filter(None, tidied))


def _strings(root: LexborNode) -> Iterator[str]:
    pending: list[tuple[LexborNode | None, bool]] = [(root, False)]
    while pending:
        node, preformatted = pending.pop()
        if node is None:
            yield _BREAK
        elif node.tag == "-text":
            text = node.text_content or ""
            yield text if preformatted else _SPACES.sub(" ", text)
        elif node.tag == "br":
            yield "\n"
        else:
            if node.tag in _BLOCKS:
                yield _BREAK
                pending.append((None, False))
            children = reversed(list(node.iter(include_text=True)))
            pending += [(child, preformatted or node.tag == "pre") for child in children]
