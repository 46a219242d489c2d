"""Keeping users' text as text, wherever it is written."""

import re

# Control codes other than tab and newline, direction overrides, and lone surrogates.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """Spell out the characters that a terminal would obey, such as `\\x1b`."""
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return visible(" ".join(text.split()))


def cell(text: str) -> str:
    """Put an apostrophe before anything that a spreadsheet would take for a formula."""
    line = one_line(text)
    return f"'{line}" if line.startswith(("=", "+", "-", "@")) else line
