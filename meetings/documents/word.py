"""A meeting as DOCX. Its look is in named styles, so that a reader can change it in one place."""

import io
import re
from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.shared import Cm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from common.wording import clock
from meetings.documents import blocks
from meetings.documents.blocks import Block, Run
from meetings.documents.contents import Contents

NOT_IN_XML = re.compile(r"[\ufffe\uffff]")
GREY = RGBColor(0x59, 0x59, 0x59)
# The template has list styles for this many levels.
MAX_DEPTH = 3


def document(contents: Contents) -> bytes:
    writer = _Writer(contents.title)
    writer.add("Title", contents.title)
    writer.add("Facts", contents.facts)
    for caution in contents.cautions:
        writer.add("Normal", Run(caution, bold=True))
    if contents.notes:
        writer.add("Heading 1", "Notes")
        for block in blocks.parse(contents.notes):
            writer.add_block(block)
    writer.add_section("My notes", "Normal", contents.own_notes.splitlines())
    writer.add_section("Bookmarks", "List Bullet", contents.bookmarks)
    writer.add("Heading 1", "Transcript")
    if contents.unconfirmed:
        writer.add("Facts", contents.unconfirmed)
    for said in contents.paragraphs():
        name = Run(said.speaker and f"{said.speaker} ", bold=True)
        writer.add("Speaker", name, f"[{clock(said.start_ms)}]")
        writer.add("Normal", said.text)
    return writer.finish()


class _Writer:
    def __init__(self, title: str) -> None:
        self._document = _blank(NOT_IN_XML.sub("", title))
        # python-docx searches all styles for each paragraph's, and the whole body for its end.
        self._style_ids = {style.name: style.style_id for style in self._document.styles}
        self._end = self._document.add_paragraph()
        self._lists: dict[int, tuple[int, int]] = {}

    def add(self, style: str, *runs: Run | str) -> Paragraph:
        paragraph = self._end.insert_paragraph_before()
        paragraph._p.style = self._style_ids[style]
        for each in runs:
            run = Run(each) if isinstance(each, str) else each
            added = paragraph.add_run(NOT_IN_XML.sub("", run.text))
            if run.bold or run.italic:
                added.bold, added.italic = run.bold, run.italic
        return paragraph

    def add_section(self, heading: str, style: str, lines: list[str]) -> None:
        if lines:
            self.add("Heading 1", heading)
        for line in filter(None, lines):
            self.add(style, line)

    def add_block(self, block: Block) -> None:
        if not block.depth:
            self.add("Heading 2" if block.heading else "Normal", *block.runs)
            return
        kind = "Bullet" if block.number is None else "Number"
        level = f" {min(block.depth, MAX_DEPTH)}" if block.depth > 1 else ""
        style = f"List {kind if block.starts_item else 'Continue'}{level}"
        paragraph = self.add(style, *block.runs)
        if block.number is not None:
            numbering = paragraph._p.get_or_add_pPr().get_or_add_numPr()
            numbering.get_or_add_ilvl().val = 0
            numbering.get_or_add_numId().val = self._list_id(style, block.depth, block.number)

    def finish(self) -> bytes:
        self._document.element.body.remove(self._end._p)
        self._document.save(file := io.BytesIO())
        return file.getvalue()

    def _list_id(self, style: str, depth: int, number: int) -> int:
        """With only its style, a list would count on from the one before."""
        list_id, last = self._lists.get(depth, (0, -2))
        if number != last + 1:
            numbering = self._document.part.numbering_part.element
            usual = self._document.styles[style].element.pPr.numPr.numId.val
            added = numbering.add_num(numbering.num_having_numId(usual).abstractNumId.val)
            added.add_lvlOverride(0).add_startOverride(number)
            list_id = added.numId
        self._lists[depth] = list_id, number
        return list_id


def _blank(title: str) -> Document:
    blank = docx.Document()
    properties = blank.core_properties
    properties.title, properties.author, properties.comments = title, "", ""
    properties.created = properties.modified = datetime.now(UTC)
    blank.sections[0].left_margin = blank.sections[0].right_margin = Cm(2.5)
    blank.styles["Normal"].font.name = "Calibri"
    for name in "Facts", "Speaker":
        style = blank.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style = blank.styles["Normal"]
        style.font.color.rgb, style.font.size = GREY, Pt(10)
    above_speech = blank.styles["Speaker"].paragraph_format
    above_speech.keep_with_next, above_speech.space_after = True, Pt(0)
    return blank
