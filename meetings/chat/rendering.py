"""A model's Markdown as HTML that runs nothing, fetches nothing and leads nowhere else."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from django.utils.html import escape
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.token import Token

from common.wording import clock

CITED = re.compile(r"\[([\d:]+)\]")
MAX_LABEL_LENGTH = 40

_markdown = MarkdownIt("js-default", {"breaks": True})
_markdown.disable(["html_block", "html_inline", "image", "link", "autolink", "reference"])


def html(text: str, starts_ms: Iterable[int] = ()) -> SafeString:
    """A time in brackets becomes a link that plays, if a line starts in that second."""
    starts = {clock(ms): ms for ms in sorted(starts_ms, reverse=True)}
    tokens = _markdown.parse(text)
    for at, token in enumerate(tokens):
        # The page has its own headings, and allows no inline style, which aligns a table's cells.
        token.attrs.pop("style", None)
        if token.type == "heading_open" or _is_label(tokens[at : at + 4]):
            token.tag = tokens[at + 2].tag = "h3"
    return SafeString(_markdown.renderer.render(tokens, _markdown.options, {"starts": starts}))


def _is_label(tokens: list[Token]) -> bool:
    """A short paragraph such as `Decisions:`, above a list."""
    kinds = [token.type for token in tokens]
    if kinds != ["paragraph_open", "inline", "paragraph_close", "bullet_list_open"]:
        return False
    text = tokens[1].content.strip("*")
    return tokens[0].level == 0 and text.endswith(":") and len(text) <= MAX_LABEL_LENGTH


def _text(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    def link(found: re.Match[str]) -> str:
        if (ms := env["starts"].get(found[1])) is None:
            return found[0]
        return f'<a class="cited" href="#t={ms / 1000}">{found[1]}</a>'

    return CITED.sub(link, escape(tokens[at].content))


_markdown.add_render_rule("text", _text)
