"""Writes a spoken shell command: symbols, small letters, and one line."""

import re
from collections.abc import Sequence
from dataclasses import replace

from streams.styles import shell
from streams.styles.numbers import count_numbers
from streams.styles.tables.english import DIGITS
from streams.styles.tables.table import words
from streams.styles.tokens import Token, at, by_first_word, find_phrase, length

# A space beside a symbol is kept, and it joins its neighbour where there is none.
SYMBOLS = {
    "dash": " -", "minus": " -", "hyphen": "-", "double dash": " --", "plus": " +",
    "slash": "/", "forward slash": "/", "backslash": "\\", "back slash": "\\",
    "dot": ".", "underscore": "_", "colon": ":", "comma": ",", "equals": "=", "equal sign": "=",
    "equals sign": "=", "at sign": "@", "tilde": " ~", "tilda": " ~", "dollar sign": " $",
    "star": " *", "asterisk": " *", "hash sign": " #", "percent sign": "%", "caret": "^",
    "pipe": " | ", "ampersand": " & ", "double ampersand": " && ", "and and": " && ",
    "semicolon": "; ", "greater than": " > ", "less than": " < ", "double greater than": " >> ",
    "open quote": ' "', "close quote": '" ', "end quote": '" ', "unquote": '" ',
    "open parenthesis": "(", "close parenthesis": ") ", "open paren": "(", "close paren": ") ",
    "open bracket": "[", "close bracket": "] ", "open brace": "{", "close brace": "} ",
    "quote": '"', "double quote": '"', "single quote": "'", "backtick": "`",
    "new line": " ", "newline": " ", "new paragraph": " ", "full stop": " ",
}  # fmt: skip
PHRASES = by_first_word(SYMBOLS)
QUOTES = ('"', "'", "`")
LISTEN_FOR = ("dash", "slash", "pipe", "underscore", "backslash", "ampersand", "git", "sudo")
CAPITAL = words("capital capitol uppercase")
# How the model spells a letter that it takes for a word.
LETTERS = {
    "be": "b", "bee": "b", "see": "c", "dee": "d", "eff": "f", "eye": "i", "el": "l", "em": "m",
    "en": "n", "oh": "o", "pee": "p", "are": "r", "tea": "t", "tee": "t", "you": "u", "why": "y",
    "de": "d", "gee": "g", "jay": "j", "kay": "k", "ess": "s", "vee": "v",
}  # fmt: skip
# Options of one dash that look like the second half of a name such as "apt-get".
LONG_OPTIONS = words("name iname type exec delete size mtime maxdepth path print version jar aux")
NAME_ENDINGS = words("get app api dev env cli lib web run")
SMALL_NUMBERS = (*DIGITS, "ten")
OPERATOR = re.compile(r"[|&<>]+|.*;")
OPEN_QUOTE = re.compile(r"""^[^"]*"[^"]*$|^'[^']*$|^[^']*'$""")
# No program reads "2,222" as a port or a process.
GROUPED = re.compile(r"\d{1,3}(,\d{3})+(\.\d+)?")
LONGEST_COMMAND = 100
SENTENCE_MARKS = re.compile(r"(?<=[\w\"')\]])[,.?!…]+$")


def as_one_line(tokens: list[Token], figures: bool) -> list[Token]:
    line = []
    for index, token in enumerate(tokens):
        text = token.text if token.is_literal else SENTENCE_MARKS.sub("", token.text.lower())
        # Without its comma, "four, eight" would be taken for one number.
        is_listed = token.marks and count_numbers([at(tokens, index + 1).key])
        if figures and is_listed and text in SMALL_NUMBERS:
            text = str(SMALL_NUMBERS.index(text))
        if figures and not token.is_literal and GROUPED.fullmatch(text):
            text = text.replace(",", "")
        if text.strip():
            line.append(replace(token, text=text, gap=None))
    return line


def write_symbols(tokens: list[Token]) -> list[Token]:
    line: list[Token] = []
    guessed: set[int] = set()
    index, joins, spaced = 0, False, False
    open_quotes: set[str] = set()
    while index < len(tokens):
        token, last = tokens[index], at(line, len(line) - 1)
        if _is_space(tokens, index, line, joins):
            index, joins, spaced = index + 1, False, True
            continue
        phrase = find_phrase(tokens, index, PHRASES)
        if token.is_literal or (phrase and tokens[index + length(phrase) - 1].marks):
            phrase = ""
        if not phrase:
            text, index = _word(tokens, index, last, joins)
            # The model guesses at its spaces too.
            is_guess = text in ("/", "/*") and not token.is_literal
        else:
            index += length(phrase)
            text = _spaced(SYMBOLS[phrase], line, joins, tokens[index : index + 2], open_quotes)
            open_quotes ^= {text.strip()}.intersection(QUOTES)
            is_guess = True
        if line and not spaced and (joins if not phrase else not text.startswith(" ")):
            line[-1] = last.through(tokens[index - 1], last.text + text.strip())
        elif text.strip():
            guessed |= {len(line)} if is_guess and not spaced else set()
            line.append(token.through(tokens[index - 1], text.strip()))
        joins, spaced = bool(phrase) and not text.endswith(" "), False
    line = [t if t.is_literal else _as_argument(t) for t in line]
    return _without_risky_spaces(line, guessed)


def _as_argument(token: Token) -> Token:
    return replace(token, text=SENTENCE_MARKS.sub("", token.text), is_literal=True)


def _without_risky_spaces(line: list[Token], guessed: set[int]) -> list[Token]:
    """A missing space makes a command fail. One too many can make it erase everything."""
    kept: list[Token] = []
    for index, token in enumerate(line):
        if index in guessed and kept and not OPERATOR.fullmatch(kept[-1].text):
            # As in "/*;", where the mark that ends it changes nothing.
            argument = token.text.strip(";\"'`)")
            if not shell.may_stand_apart(argument, _command(kept)):
                kept[-1] = kept[-1].through(token, kept[-1].text + token.text)
                continue
        kept.append(token)
    return kept


def _command(line: Sequence[Token]) -> shell.Command:
    return shell.last_command([token.text for token in line[-LONGEST_COMMAND:]])


def _is_space(tokens: Sequence[Token], index: int, line: Sequence[Token], joins: bool) -> bool:
    """Not the word of "my underscore space", or of a quoted "free some space now"."""
    if tokens[index].text != "space" or tokens[index].is_literal:
        return False
    if not line or index == len(tokens) - 1 or (joins and line[-1].text.endswith(("_", "-"))):
        return bool(line) and line[-1].text in ("-", "--")
    is_quoted = sum(bool(OPEN_QUOTE.search(token.text)) for token in line) % 2
    following = SYMBOLS.get(find_phrase(tokens, index + 1, PHRASES), '"').strip()
    return not is_quoted or joins or following not in QUOTES


def _word(tokens: Sequence[Token], index: int, last: Token, joins: bool) -> tuple[str, int]:
    """The text of a word, and where the next begins. Letters that are spelled out make one."""
    text, end = _cased(tokens, index)
    is_option = joins and last.text == "-"
    if tokens[index].is_literal:
        return text, end
    if text in DIGITS and (joins or last.text.startswith("-")):
        return str(DIGITS.index(text)), end
    text = LETTERS.get(text, text) if is_option else text
    if not _is_letter(text):
        return text, end
    is_spelled = is_option or not index or last.text in ("|", "&&", "sudo")
    while True:
        letter, after = _cased(tokens, end)
        if not _is_letter(letter) or not (is_spelled or (text + letter).isupper()):
            return text, end
        text, end = text + letter, after


def _cased(tokens: Sequence[Token], index: int) -> tuple[str, int]:
    """A word, with the capital that was asked for: "capital D", "capital downloads"."""
    token, after = at(tokens, index), at(tokens, index + 1)
    asks = token.text in CAPITAL and not token.is_literal and after.text[0].isalpha()
    if not asks or find_phrase(tokens, index + 1, PHRASES):
        return token.text, index + 1
    word = LETTERS.get(after.text, after.text)
    return word[0].upper() + word[1:], index + 2


def _is_letter(text: str) -> bool:
    return len(text) == 1 and text.isalpha()


def _spaced(
    symbol: str, line: Sequence[Token], joins: bool, coming: Sequence[Token], open_quotes: set[str]
) -> str:
    """The symbol with the spaces that it has in this place."""
    last, after = at(line, len(line) - 1), at(coming, 0)
    if symbol in QUOTES:
        return f"{symbol} " if symbol in open_quotes else " " * (not joins) + symbol
    if symbol == " -" and joins and last.text.endswith("."):
        return symbol
    if joins:
        return symbol.lstrip() if symbol.strip() and not symbol.endswith(" ") else symbol
    if symbol == " -" and _continues_name(line, after):
        return "-"
    if symbol in ("/", "."):
        follows_option = re.fullmatch(r"-+\w*|\+\w+", last.text) or OPERATOR.fullmatch(last.text)
        is_argument = follows_option or _command(line).ends_in_name
        # "Add dot", "cp file dot dot" and "node dot slash run" have no name before the dot.
        is_folder = symbol == "." and after.key in ("", "dot", "slash", "dash", "pipe")
        return " " * bool(is_argument or is_folder) + symbol
    return symbol


def _continues_name(line: Sequence[Token], after: Token) -> bool:
    """Whether a dash is that of "dry-run" or "docker-compose", and begins no option."""
    last = at(line, len(line) - 1)
    if not last.word or after.key in LONG_OPTIONS or after.key in PHRASES or after.key in DIGITS:
        return False
    if after.key in CAPITAL or _command(line).ends_in_name or re.fullmatch(r"-\w+", last.text):
        return False
    is_word = len(after.key) > 3 and re.search("[aeiou]", after.key)
    return bool(is_word) or after.key in NAME_ENDINGS
