"""Changes the owner's vocabulary, from lines as people type them."""

import re
import unicodedata
from collections.abc import Iterable

from django.db import transaction

from streams.engine.text import without_controls
from streams.engine.vocabulary import plain
from streams.errors import OwnerError
from streams.models import Term

MOST_TERMS = 5000
LONGEST = 200
LARGEST_FILE = 2 * 1024 * 1024
ARROW = re.compile(r"→|-+>|=>|\t")


def parse(line: str) -> Term:
    """`term`, or `heard -> written`. Two columns from a spreadsheet are the same."""
    *before, written = (
        " ".join(side.split()) for side in ARROW.split(unicodedata.normalize("NFC", line.strip()))
    )
    heard = before[0] if before else ""
    if len(before) > 1 or not written or (before and not plain(heard)):
        raise OwnerError("Write a term, or: heard -> written.")
    if max(len(heard), len(written)) > LONGEST:
        raise OwnerError(f"A term has {LONGEST} characters at most. Put each on a line of its own.")
    if without_controls(heard + written) != heard + written:
        raise OwnerError("A term can't hold control characters.")
    return Term(written=written, heard=heard, key=f"{plain(heard)} →" if heard else plain(written))


def parse_lines(lines: Iterable[str]) -> list[Term]:
    terms = []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip() and not re.match(r"\s*#(\s|#|$)", line):
                terms.append(parse(line))
        except OwnerError as error:
            raise OwnerError(f"Line {number}: {error}") from None
    return terms


def parse_file(content: bytes) -> list[Term]:
    if len(content) > LARGEST_FILE:
        raise OwnerError("The file is over 2 MB.")
    try:
        return parse_lines(content.decode("utf-8-sig").splitlines())
    except UnicodeDecodeError:
        raise OwnerError("The file is not UTF-8 text. Save it as UTF-8.") from None


@transaction.atomic
def add(terms: list[Term]) -> int:
    """All or none. A known entry gets the new spelling. Returns how many are new."""
    latest = {term.key: term for term in terms}
    new = latest.keys() - set(Term.objects.values_list("key", flat=True))
    if Term.objects.count() + len(new) > MOST_TERMS:
        raise OwnerError(f"The vocabulary holds {MOST_TERMS} entries at most. Nothing was added.")
    Term.objects.bulk_create(
        latest.values(),
        update_conflicts=True,
        unique_fields=["key"],
        update_fields=["written", "heard"],
    )
    return len(new)


def remove(line: str) -> None:
    """A replacement can be named by its heard side alone."""
    key = parse(line).key
    if not any(Term.objects.filter(key=each).delete()[0] for each in (key, f"{key} →")):
        raise OwnerError(f"{line!r} is not in the vocabulary.")
