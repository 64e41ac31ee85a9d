"""A meeting as plain text, for a file or the clipboard."""

from common.wording import clock
from meetings.documents.contents import Contents, Paragraph


def document(contents: Contents) -> str:
    return _joined(_head(contents), *_notes(contents), _heading("Transcript"), *_said(contents))


def notes(contents: Contents) -> str:
    """Empty if there are none."""
    sections = _notes(contents)
    return _joined(_head(contents), *sections) if sections else ""


def transcript(contents: Contents) -> str:
    """Empty if nothing was said."""
    return _joined(_head(contents), *_said(contents)) if contents.lines else ""


def _head(contents: Contents) -> str:
    return "\n\n".join([f"{contents.title}\n{contents.facts}", *contents.cautions])


def _notes(contents: Contents) -> list[str]:
    sections = {
        "Notes": _without_markup(contents.notes),
        "My notes": contents.own_notes,
        "Bookmarks": "\n".join(contents.bookmarks),
    }
    return [f"{_heading(name)}\n\n{body}" for name, body in sections.items() if body]


def _without_markup(markdown: str) -> str:
    from meetings.documents import blocks  # Late, so that the commands start without its parser.

    written, close = "", False
    for block in blocks.parse(markdown):
        indent = "  " * block.depth
        marker = "- " if block.number is None else f"{block.number}. "
        written += "\n" if close and block.depth else "\n\n"
        written += indent[2:] + marker if block.starts_item else indent
        written += block.text.replace("\n", f"\n{indent}")
        close = block.heading or bool(block.depth)
    return written.strip()


def _said(contents: Contents) -> list[str]:
    return [contents.unconfirmed, *map(_paragraph, contents.paragraphs())]


def _paragraph(paragraph: Paragraph) -> str:
    return f"{paragraph.speaker} [{clock(paragraph.start_ms)}]\n{paragraph.text}".lstrip()


def _heading(name: str) -> str:
    return f"{name}\n{'-' * len(name)}"


def _joined(*parts: str) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"
