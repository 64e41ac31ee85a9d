"""Changes the owner's vocabulary."""

from collections import defaultdict
from typing import NamedTuple

from django.db import transaction

from common.errors import OwnerError
from common.undo import Recent
from streams.engine.vocabulary import folded, plain
from streams.models import Term
from streams.term_lines import parse

MAX_TERMS = 5000


class Change(NamedTuple):
    old: Term
    new: Term | None
    """What took its place, unless it was removed."""


class Added(NamedTuple):
    new: int
    replaced: list[Term]
    """Stored entries that were overwritten."""


undoable: Recent[list[Change]] = Recent()


@transaction.atomic
def add(terms: list[Term], *, replace_snippets: bool = True) -> Added:
    """All or none. A known entry gets the new text, and keeps its place in the list."""
    latest, stored = {term.key: term for term in terms}, _stored()
    if rival := next((t for t in terms if t.heard and t.written != latest[t.key].written), None):
        raise OwnerError(f"“{rival.heard}” is given two different texts. Nothing was added.")
    new = [term for key, term in latest.items() if key not in stored]
    if Term.objects.count() + len(new) > MAX_TERMS:
        raise OwnerError(f"The vocabulary holds {MAX_TERMS} entries at most. Nothing was added.")
    known = [
        (old, Term(id=old.id, written=term.written, heard=term.heard, key=old.key))
        for key, term in latest.items()
        for old in stored.get(key, [])
    ]
    changes = [Change(old, term) for old, term in known if term.written != old.written]
    if not replace_snippets and (lost := [old for old, _ in changes if "\n" in old.written]):
        raise OwnerError(
            f"“{lost[0].heard}” is a snippet, which this would overwrite. Nothing was added. "
            "To overwrite it, use --replace."
        )
    Term.objects.bulk_create(Term(written=t.written, heard=t.heard, key=t.key) for t in new)
    Term.objects.bulk_update([term for _, term in known], ["written", "heard"], 200)
    if changes:
        undoable.add(changes)
    return Added(len(new), [old for old, _ in changes])


def remove(line: str) -> None:
    """A replacement can be named by its heard side alone."""
    stored = _stored()
    # As it stands first, since a stored term may hold what reads as an arrow.
    key = plain(line) if plain(line) in stored else parse(line).key
    found = stored.get(key) or stored.get(f"{key} →")
    if not found:
        raise OwnerError(f"{line!r} is not in the vocabulary.")
    Term.objects.filter(id__in=[term.id for term in found]).delete()


def remove_undoably(*removed: Term) -> None:
    if removed:
        Term.objects.filter(id__in=[term.id for term in removed]).delete()
        undoable.add([Change(term, None) for term in removed])


def search(query: str) -> list[Term]:
    """Those with every word of it, on either side. SQLite would ignore case only in ASCII."""
    words = plain(folded(query)).split()
    texts = ((term, folded(str(term))) for term in Term.objects.all())
    return [term for term, text in texts if all(word in text for word in words)]


def undo(key: str) -> None:
    """Puts removed or overwritten entries back in their places. A second time does nothing."""
    if (changes := undoable.get(key)) is None:
        raise OwnerError("It is too late to undo that. Add the entry again.")
    with transaction.atomic():
        for old, new in changes:
            Term.objects.filter(
                id=old.id, written__in=[t.written for t in (old, new) if t]
            ).delete()
            if Term.objects.filter(key=old.key).exists():
                name = old.heard or old.written
                raise OwnerError(f"“{name}” was added again since. Remove that entry first.")
            old.save()
        if Term.objects.count() > MAX_TERMS:
            raise OwnerError(f"The vocabulary holds {MAX_TERMS} entries at most. Remove one first.")
    undoable.add([], key)


def _stored() -> dict[str, list[Term]]:
    """By the key that each entry would get today. Version 0.1's keys tell apostrophes apart."""
    terms = defaultdict(list)
    for term in Term.objects.all():
        terms[Term.key_for(term.heard, term.written)].append(term)
    return dict(terms)
