"""Writes the marks, quotes and line breaks that were spoken, in place of the model's own."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from streams.styles.commands import find_commands
from streams.styles.tables.table import Table
from streams.styles.tokens import EDGE, SENTENCE_END, Token, at

BULLET = "-"
LONGEST_GREETING = 6


def obey_punctuation(
    tokens: list[Token], table: Table, is_number: Callable[[Sequence[Token]], bool]
) -> list[Token]:
    """`is_number` keeps the decimal comma of "drei Komma fünf" from being obeyed."""
    writer, index = _Writer(table), 0
    for start, end, phrase in find_commands(tokens, table):
        if table.after_word.get(phrase) == "," and start and is_number(tokens[start - 1 : end + 1]):
            continue
        for token in tokens[index:start]:
            writer.add(token)
        writer.obey(phrase, tokens[start].through(tokens[end - 1], tokens[end - 1].text))
        index = end
    for token in tokens[index:]:
        writer.add(token)
    return writer.finish()


class _Writer:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._tokens: list[Token] = []
        self._line_start = 0
        self._in_bullet = False
        self._mark_was_spoken = False
        # What the last command leaves for the next word.
        self._opening: Token | None = None
        self._capital: bool | None = None
        self._joins = False

    @property
    def _last(self) -> Token:
        return at(self._tokens, len(self._tokens) - 1)

    def add(self, token: Token) -> None:
        if self._capital and self._table.has_capitals:
            token = token.capitalized()
        elif self._capital is False and self._is_ordinary(token):
            token = token.written(token.text.lower())
        if self._opening and token.word:
            token = token.written(self._opening.text + token.text)
            self._opening = None
        self._flush_opening()
        if self._joins and token.word:
            self._tokens[-1] = self._last.through(token, self._last.text + token.text)
        else:
            self._tokens.append(token)
        if token.is_break:
            self._line_start, self._in_bullet = len(self._tokens), False
        self._capital, self._joins, self._mark_was_spoken = None, False, False

    def obey(self, phrase: str, said: Token) -> None:
        table = self._table
        self._joins = False
        if phrase in table.after_word:
            self._mark(table.after_word[phrase], said)
        elif phrase in table.between_words:
            self._link(table.between_words[phrase], said)
        elif phrase in table.line_breaks:
            self._break(table.line_breaks[phrase], said)
        for marks, (openers, closers) in table.pairs.items():
            if phrase in openers:
                self._open(marks.partition("_")[0], said)
            elif phrase in closers:
                self._close(marks.partition("_")[2], said)

    def finish(self) -> list[Token]:
        self._flush_opening()
        self._end_bullet()
        return self._tokens

    def _mark(self, mark: str, said: Token) -> None:
        last = self._last
        if last.is_break:
            self._tokens.append(said.written(mark.strip()))
        elif not self._mark_was_spoken:
            self._tokens[-1] = last.ending_in(mark)
        elif not last.text.endswith(mark):
            self._tokens[-1] = last.written(last.text + mark)
        self._mark_was_spoken = True
        self._capital = None if ":" in mark else bool(SENTENCE_END.search(mark)) and mark != "..."

    def _link(self, mark: str, said: Token) -> None:
        self._unmark(",.")
        self._joins = mark == mark.strip() and not self._last.is_break
        if self._joins:
            self._tokens[-1] = self._last.written(self._last.text + mark)
        else:
            self._tokens.append(said.written(mark.strip()))
        self._capital = False

    def _open(self, mark: str, said: Token) -> None:
        self._unmark(",")
        self._opening = said.written((self._opening.text if self._opening else "") + mark)
        self._capital = self._capital or self._last.ends_sentence or None

    def _close(self, mark: str, said: Token) -> None:
        self._unmark(",.?!" if SENTENCE_END.search(mark) else ",.")
        ended = self._last.ends_sentence or bool(SENTENCE_END.search(mark))
        mark += said.marks if said.ends_sentence and not ended else ""
        if self._last.is_break:
            self._tokens.append(said.written(mark.strip()))
        else:
            self._tokens[-1] = self._last.written(self._last.text + mark)
        self._mark_was_spoken = False
        self._capital = (self._last.ends_sentence and said.ends_sentence) or None

    def _break(self, written: str, said: Token) -> None:
        if written.startswith("."):
            self._mark(".", said)
        self._flush_opening()
        self._end_bullet()
        line = self._tokens[self._line_start :]
        greets = 0 < len(line) <= LONGEST_GREETING and line[0].key in self._table.greetings
        bullet = written.endswith(BULLET)
        if self._last.marks == "," and not self._mark_was_spoken and (bullet or not greets):
            is_sentence = "\n\n" in written and len(line) > 3
            self._tokens[-1] = self._last.ending_in("." * is_sentence)
        if line or not bullet:
            self._tokens += [replace(said, text=EDGE.text, gap=None)] * written.count("\n")
        self._line_start, self._in_bullet = len(self._tokens), bullet
        if bullet:
            self._tokens.append(replace(said, text=BULLET, gap=None))
        self._capital, self._mark_was_spoken = True, False

    def _end_bullet(self) -> None:
        """An item has no full stop, unless it is several sentences."""
        inner = self._tokens[self._line_start + 1 : -1] if self._in_bullet else []
        if self._in_bullet and not any(token.ends_sentence for token in inner):
            self._unmark(",.")

    def _unmark(self, marks: str) -> None:
        """The model heard the pause before a command, and marked it."""
        last = self._last
        if last.word and not self._mark_was_spoken and last.marks.endswith(tuple(marks)):
            self._tokens[-1] = last.ending_in("")

    def _flush_opening(self) -> None:
        if self._opening:
            self._tokens.append(self._opening.written(self._opening.text.strip()))
            self._opening = None

    def _is_ordinary(self, token: Token) -> bool:
        """Whether its capital can only be that of a sentence."""
        return token.key in self._table.openers and token.key.split("'")[0] != "i"
