"""Reads vocabulary entries from lines, as people type them and as spreadsheets save them."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator

from django.utils.text import Truncator

from common.errors import OwnerError
from common.text_files import text_of
from streams.engine.text import one_line, without_controls
from streams.engine.vocabulary import plain
from streams.models import LONGEST, Term

LONGEST_SNIPPET = 2000
LARGEST_FILE = 2 * 1024 * 1024
# With the dashes and arrows that word processors put in. The last two are Word's, in Wingdings.
ARROW = re.compile(
    r"(?<![-=\u2010-\u2015\u2212])[-=\u2010-\u2015\u2212]+>"
    r"|[→⇒⇨⟶⟹⮕➔➙➛-➡\uf0e0\uf0e8]\ufe0f?"
)
QUOTED = re.compile(r'"[^"]*"')
# A cell, or what follows an arrow, in quotation marks that close on a later line.
OPEN_CELL = re.compile(rf'(?:\A|[,;\t]|{ARROW.pattern}) *"(?!\s*\Z)(?:[^"]|"")*+\Z')
CLOSED_CELL = re.compile(r'(?:[^"]|"")*+"(?:[,;\t].*|\s*)')
QUOTED_SNIPPET = re.compile(r'""|"(?=.*\n)(?:[^"]|"")*+"')
# In prose, a space follows a comma or a semicolon, and a number may have a comma inside.
SEPARATORS = {
    "\t": re.compile(r"\t"),
    ";": re.compile(r';(?! +[^" ])'),
    ",": re.compile(r'(?<!\d),(?! +[^" ])|,(?!\d| +[^" ])'),
}
COMMENT = re.compile(r"\s*#(\s|#|$)|sep=.$|```")
HEADINGS = re.compile(
    r'"?(?P<first>heard|written|from|find)"? *(?P<delimiter>[,;\t]) *'
    r'"?(heard|written|to|replace)"?[,;\s]*',
    re.IGNORECASE,
)
UNCLOSED = "A quotation mark is not closed. Only what is written can have several lines."


def parse(line: str) -> Term:
    """`term`, or `heard -> written`. Commas and quotation marks are a part of the text."""
    line = "\n".join(line.splitlines())
    *heard, written = ARROW.split(line, maxsplit="\n" in line.strip())
    if not heard:
        return _term(line.strip().split("\t"))
    if QUOTED_SNIPPET.fullmatch(written := written.strip()):
        written = written[1:-1].replace('""', '"')
    return _term([*heard, written])


def replacement(heard: str, written: str) -> Term:
    """Both are taken as they are, with any arrows and quotation marks."""
    return _term([heard, written])


def parse_lines(lines: Iterable[str]) -> list[Term]:
    """Each line is an entry, or a spreadsheet's row of one or two columns."""
    terms: list[Term] = []
    headings = None
    for number, line in _records(list(lines)):
        try:
            if not headings and (headings := HEADINGS.fullmatch(line.strip())):
                if terms:
                    raise OwnerError("Headings come first. Delete them, or the lines above them.")
            elif term := _parse_row(line, headings):
                terms.append(term)
        except OwnerError as error:
            raise OwnerError(f"Line {number}: {error}") from None
    return terms


def parse_file(content: bytes) -> list[Term]:
    if len(content) > LARGEST_FILE:
        raise OwnerError("The list is over 2 MB. Nothing was added.")
    return parse_lines(text_of(content).splitlines())


def as_line(term: Term) -> str:
    """What `parse_lines` reads back as the same entry."""
    line = str(term)
    if "\n" in line or term.written == '""' or (term.heard and len(ARROW.findall(line)) > 1):
        return f"{_quoted(term.heard)},{_quoted(term.written)}"
    marked = COMMENT.match(line) or line.startswith('"') or OPEN_CELL.search(line)
    return line if _cells(line) == [line] and not marked else _quoted(line)


def readings(terms: list[Term]) -> list[str]:
    """How each line was read, replacements first. `warnings` tells of words that are left out."""
    return [
        f"Replacement: “{term.heard}” will be written as “{_short(term.written)}”."
        if term.heard
        else f"Term: “{term.written}”."
        for term in sorted(terms, key=lambda term: not term.heard)
        if term.written
    ]


def _short(written: str) -> str:
    return Truncator(one_line(written)).chars(LONGEST)


def warnings(terms: list[Term]) -> list[str]:
    """What was understood, where the owner may have meant something else."""
    omitted = [f"“{term.heard}”" for term in terms if not term.written]
    escaped = next((term.heard for term in terms if term.heard and "\\n" in term.written), "")
    more = f" and {len(omitted) - 3} more" if omitted[3:] else ""
    said = [f"{', '.join(omitted[:3])}{more} will be left out of every text."] if omitted else []
    if escaped:
        said.append(f"The \\n in “{escaped}” stays as it is. For a new line, use a real one.")
    latest = {term.key: term.written for term in terms}
    if other := next((term for term in terms if term.written != latest[term.key]), None):
        said.append(f"“{other}” is also spelled “{latest[other.key]}”. The last spelling holds.")
    return said


def list_warnings(terms: list[Term]) -> list[str]:
    """In a list, `Acme, Inc.` and `cube control, kubectl` look alike, so the choice is told too."""
    doubtful = [term for term in terms if not term.heard and re.search("[,;] ", term.written)]
    if not doubtful:
        return warnings(terms)
    others = f", and so were {len(doubtful) - 1} more like it" if len(doubtful) > 1 else ""
    taken = f"“{doubtful[0]}” was taken as one term{others}."
    return [f"{taken} For a replacement, write: heard -> written.", *warnings(terms)]


def _quoted(cell: str) -> str:
    return '"{}"'.format(cell.replace('"', '""'))


def _records(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each entry's text, with the number of its first line."""
    start = 0
    while start < len(lines):
        end = start
        if lines[start].count('"') % 2 and OPEN_CELL.search(lines[start]):
            closing = (n for n in range(start + 1, len(lines)) if lines[n].count('"') % 2)
            end = next(closing, start)
            if COMMENT.match(lines[start]) or not CLOSED_CELL.fullmatch(lines[end]):
                end = start
        yield start + 1, "\n".join(lines[start : end + 1])
        start = end + 1


def _parse_row(line: str, headings: re.Match[str] | None) -> Term | None:
    if COMMENT.match(line):
        return None
    if line.startswith('"') and line.count('"') % 2:
        raise OwnerError(UNCLOSED)
    cells = [cell for cell in _cells(line, headings and headings["delimiter"]) if cell.strip()]
    if headings and headings["first"].lower() == "written":
        cells.reverse()
    if len(cells) > 2:
        raise OwnerError(
            f"It has {len(cells)} columns, but an entry has two at most: heard, then written. "
            "Put each term on a line of its own, in double quotes if it holds a comma."
        )
    if len(cells) == 2:
        if "\n" in cells[0].strip():
            raise OwnerError(UNCLOSED)
        return _term(cells)
    return parse(cells[0]) if cells else None


def _cells(line: str, delimiter: str | None = None) -> list[str]:
    unquoted = QUOTED.sub('""', line)
    if ARROW.search(unquoted):
        return [line]
    marks = (mark for mark, pattern in SEPARATORS.items() if pattern.search(unquoted))
    delimiter = delimiter or next(marks, "\t")
    try:
        return next(
            csv.reader([line.strip()], delimiter=delimiter, skipinitialspace=True, strict=True), []
        )
    except csv.Error:
        # Its quotation marks are not a spreadsheet's, as in: "Weird Al" Yankovic
        return [line]


def _term(sides: list[str]) -> Term:
    *before, last = (unicodedata.normalize("NFC", side).strip() for side in sides)
    heard = one_line(before[0]) if before else ""
    lines = [line.expandtabs(4).rstrip() for line in last.splitlines()]
    written = "\n".join(lines) if heard and lines[1:] else one_line(last)
    if len(before) > 1 or not (plain(heard) if before else written):
        raise OwnerError("Write a term, or: heard -> written.")
    if len(heard or written) > LONGEST:
        raise OwnerError(f"A term has {LONGEST} characters at most. Put each on a line of its own.")
    if len(written) > LONGEST_SNIPPET:
        raise OwnerError(f"What is written has {LONGEST_SNIPPET:,} characters at most.")
    characters = heard + written.replace("\n", "")
    if without_controls(characters) != characters:
        raise OwnerError("A term can't hold control characters.")
    return Term(written=written, heard=heard, key=Term.key_for(heard, written))
