"""Applies a style to a text or a transcript."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import groupby

from streams.engine import languages
from streams.engine.events import Final
from streams.styles import chinese, segments, take_backs, terminal
from streams.styles.addresses import find_addresses
from streams.styles.fillers import drop_fillers
from streams.styles.language import OTHER, TABLES, guess
from streams.styles.layout import lay_out
from streams.styles.numbers import find_numbers
from streams.styles.numbers.series import find_series
from streams.styles.punctuation import obey_punctuation
from streams.styles.rewrite import Rewrite
from streams.styles.second_thoughts import drop_second_thoughts, tagger
from streams.styles.spelling import without_spellings, write_spelled_names
from streams.styles.style import ALL, Change, Style
from streams.styles.tables.chinese import CHINESE
from streams.styles.tokens import Token, at, render, split

Finder = Callable[[Sequence[str], str], list[Rewrite]]

# One change can uncover another, as in "the, um, the". Speech settles within three passes.
MAX_PASSES = 8
IN_TERMINAL = ALL - {Change.PUNCTUATION}


@tagger.remembering()
def style_final(
    final: Final, style: Style, language: str, changes: Collection[Change] = ALL
) -> Final:
    """Styles the text, its segments and their words alike. Pauses count as evidence."""
    if guessed := language == languages.AUTO:
        language = final.language or language
    has_chinese = chinese.is_in(final.text, language, guessed)
    cut, one_pass = (chinese.split, _pass_with_chinese) if has_chinese else (split, _pass)
    # Those who speak Chinese mix it with English.
    if languages.spoken(language) == "zh" or (has_chinese and language == languages.AUTO):
        language, guessed = "en", True
    asked = style, language, changes, guessed

    def settle(tokens: list[Token]) -> list[Token]:
        if style is Style.VERBATIM:
            return tokens
        if style is not Style.TERMINAL:
            tokens = [
                t.as_term() if t.word.split("'")[0] in final.lower_case else t for t in tokens
            ]
        tokens = _settled(tokens, lambda each: one_pass(each, *asked))
        if has_chinese and style is Style.TERMINAL:
            return _settled(chinese.glued(tokens), lambda each: _pass(each, *asked))
        return tokens

    if not final.segments:
        return replace(final, text=render(settle(cut(final.text))))
    heard = segments.tokens_of(final, cut)
    if style is not Style.TERMINAL:
        heard = segments.with_whole_snippets(final, heard)
    written = settle(heard)
    return final if written == heard else segments.with_tokens(final, written)


def commands(style: Style, language: str, changes: Collection[Change] = ALL) -> tuple[str, ...]:
    """Phrases for the decoder to listen for. With the language on `auto`, the English ones."""
    table = TABLES.get("en" if language == languages.AUTO else languages.spoken(language))
    if style is Style.VERBATIM or Change.PUNCTUATION not in changes or not table:
        return ()
    return terminal.LISTEN_FOR if style is Style.TERMINAL else table.listen_for


def is_take_back(text: str, language: str) -> bool:
    """Whether the text is "scratch that" and nothing else."""
    if chinese.is_in(text, language, guessed=language == languages.AUTO):
        return take_backs.is_alone(chinese.split(text), CHINESE)
    spoken = languages.spoken(language)
    codes = TABLES.keys() if language == languages.AUTO else {"en" if spoken == "zh" else spoken}
    return any(take_backs.is_alone(split(text), TABLES[code]) for code in codes & TABLES.keys())


def _settled(tokens: list[Token], one_pass: Callable[[list[Token]], list[Token]]) -> list[Token]:
    for _ in range(MAX_PASSES):
        before, tokens = tokens, one_pass(tokens)
        if tokens == before:
            break
    return tokens


def _pass(
    tokens: list[Token], style: Style, language: str, changes: Collection[Change], guessed: bool
) -> list[Token]:
    spoken = _language(tokens, style, language)
    if spoken in TABLES:
        tokens = _mend(tokens, style, spoken, changes, guessed)
    if style is Style.PROSE and Change.LAYOUT in changes and spoken == "en":
        tokens = lay_out(tokens)
    if style is Style.TERMINAL:
        tokens = terminal.as_one_line(tokens, Change.NUMBERS in changes and spoken == "en")
        if Change.PUNCTUATION in changes and spoken in TABLES:
            tokens = terminal.write_symbols(tokens)
    return _without_full_stop(tokens) if style is Style.CHAT else tokens


def _pass_with_chinese(
    heard: list[Token], style: Style, language: str, changes: Collection[Change], guessed: bool
) -> list[Token]:
    """`language` is that of the passages which are not Chinese."""
    is_prose, table = style is not Style.TERMINAL, TABLES.get(language)
    tokens: list[Token] = []
    for is_chinese, said in chinese.passages(heard):
        written = said
        if is_chinese:
            written = chinese.mend(said, changes if is_prose else {*changes} & IN_TERMINAL)
        elif table and is_prose:
            written = _mend(said, style, language, changes, guessed)
        tokens += [replace(first, gap=said[0].gap) for first in written[:1]] + written[1:]
    # A sentence in one language may be taken back in the other.
    for each in filter(None, (CHINESE, table)) if Change.CORRECTIONS in changes else ():
        tokens = take_backs.take_back(tokens, each)
    return tokens if style is Style.PROSE else _without_full_stop(tokens, ".。")


def _language(tokens: list[Token], style: Style, language: str) -> str:
    if language != languages.AUTO:
        return languages.spoken(language)
    # Commands have few common words, and most are English.
    found = guess(without_spellings(tokens))
    return "en" if style is Style.TERMINAL and found == OTHER else found


def _mend(
    tokens: list[Token], style: Style, language: str, changes: Collection[Change], guessed: bool
) -> list[Token]:
    table, is_prose = TABLES[language], style is not Style.TERMINAL
    if Change.CORRECTIONS in changes and language == "en" and is_prose:
        tokens = write_spelled_names(tokens)
    # Before the fillers go, since they are evidence.
    if {Change.CORRECTIONS, Change.STUTTERS} & {*changes} and language == "en":
        tokens = drop_second_thoughts(tokens, changes, is_command=not is_prose)
    if Change.FILLERS in changes:
        tokens = drop_fillers(tokens, table, guessed)
    if Change.ADDRESSES in changes:
        tokens = _rewrite(tokens, find_addresses, language)
    if Change.NUMBERS in changes:
        tokens = _rewrite(tokens, find_numbers, language)
        tokens = _rewrite(tokens, find_series, language) if is_prose else tokens
    if Change.PUNCTUATION in changes and is_prose:
        tokens = obey_punctuation(tokens, table, lambda run: _is_one_number(run, language))
    if Change.CORRECTIONS in changes:
        tokens = take_backs.take_back(tokens, table)
    return tokens


def _rewrite(tokens: list[Token], find: Finder, language: str) -> list[Token]:
    """Line by line, since no number or address has a break in it."""
    written: list[Token] = []
    for is_spoken, run in groupby(tokens, key=lambda token: bool(token.text.strip())):
        line, done = list(run), 0
        for start, end, text in find([t.text for t in line], language) if is_spoken else ():
            written += line[done:start] + _spread(split(text), line[start:end])
            done = end
        written += line[done:]
    return written


def _spread(new: list[Token], old: list[Token]) -> list[Token]:
    """The new words share the time that the old ones took."""
    if [token.text for token in new] == [token.text for token in old]:
        return old
    whole = old[0].through(old[-1], "")
    step = (whole.end_ms - whole.start_ms) / max(len(new), 1)
    return [
        Token(
            token.text,
            token.gap if index else whole.gap,
            whole.segment,
            whole.start_ms + round(index * step),
            whole.start_ms + round((index + 1) * step),
        )
        for index, token in enumerate(new)
    ]


def _is_one_number(run: Sequence[Token], language: str) -> bool:
    found = find_numbers([token.text for token in run], language)
    return any(each.end - each.start == len(run) for each in found)


def _without_full_stop(tokens: list[Token], stops: str = ".") -> list[Token]:
    """An ellipsis stays, and so does the stop of "p.m."."""
    last = at(tokens, len(tokens) - 1)
    if last.word and last.text[-1] in stops and re.search(r"(?<![.,;:?! ])\.$", last.marks):
        return [*tokens[:-1], last.ending_in("")]
    return tokens
