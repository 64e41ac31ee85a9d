"""Quantities in any language: whole numbers, decimals, millions, percentages and money."""

import re
from dataclasses import dataclass, replace

from streams.styles.numbers.languages import ENGLISH, Language
from streams.styles.numbers.reader import value_of
from streams.styles.numbers.runs import digits_of, is_fraction, run_from
from streams.styles.numbers.tokens import Match, Token, two_digits
from streams.styles.tables.table import words

# Pounds are a weight, unless one of these is near.
_ABOUT_MONEY = words(
    "afford bill borrow borrowed budget charge charged charges cheap cost costs deposit discount "
    "donate donated earn earned earns fare fee fees fine fined invoice lend lent loan owe owed "
    "owes paid pay paying payment pays price priced profit refund rent revenue salary spend "
    "spent sterling tax ticket tickets transfer vat wage worth"
)
_ABOUT_WEIGHT = words("gain gained heavy lift lose lost weigh weighed weighing weighs weight")
_BEFORE_BARE_POINT = words("about at by from is just of only to was")
_SCALES = {"hundred": 100, "thousand": 1000}


@dataclass(frozen=True)
class Amount:
    last: Token
    whole: int
    fraction: str = ""
    millions: str = ""
    symbol: str = ""  # the currency, if the model has written it

    def as_price(self) -> "Amount":
        has_cents = self.fraction and not self.millions and not self.symbol
        return replace(self, fraction=self.fraction.ljust(2, "0")) if has_cents else self

    def write(self, language: Language) -> str:
        text = str(self.whole)
        if self.whole >= language.grouped_from:
            text = f"{self.whole:,}".replace(",", language.group_mark)
        if self.fraction:
            text += language.decimal_mark + self.fraction
        return f"{text} {self.millions}".rstrip()


def quantity(token: Token, language: Language) -> Match | None:
    amount = read_amount(token, language)
    if amount is None:
        return None
    if _is_vague(token, language):
        return Match(amount.last, None)
    return (
        _percentage(amount, language)
        or _money(token, amount, language)
        or _plain(token, amount, language)
    )


def bare_decimal(token: Token, language: Language) -> Match | None:
    """ "Up by point five percent"."""
    if token.key != language.point or token.previous.key not in _BEFORE_BARE_POINT:
        return None
    run = run_from(token.next)
    return _percentage(Amount(run[-1], 0, digits_of(run)), language) if is_fraction(run) else None


def read_amount(token: Token, language: Language) -> Amount | None:
    amount = _read_whole(token, language)
    if amount is None or amount.millions:
        return amount
    after = token.next
    if after.key == language.point and not amount.fraction:
        run = run_from(after.next)
        if is_fraction(run) and (token.previous.key, token.key) != ("at", "one"):
            last, fraction = run[-1], digits_of(run)
            if last.next.key == language.point and last.next.next.is_number:
                return None  # A list: "eins Komma zwei Komma drei".
            amount = replace(amount, last=last, fraction=fraction)
            # The reader has taken the "five million" of "two point five million" for one number.
            digits, _, scale = last.text.rpartition(" ")
            if digits and scale.lower() in (*language.millions, "thousand"):
                end = str(value_of(digits.lower(), language))
                fraction = fraction.removesuffix(last.digits) + end
                return replace(amount, fraction=fraction, millions=scale)
            if last.is_spoken and last.value >= 1000:
                return None
    elif after.key == "and" and after.next.key == "a" and after.next.next.key == "half":
        half = after.next.next
        if half.next.key in (*language.millions, *language.percent) and not amount.fraction:
            amount = replace(amount, last=half, fraction="5")
    scale_word = amount.last.next
    if scale_word.key in language.millions:
        return replace(amount, last=scale_word, millions=scale_word.text)
    if scale_word.key in _SCALES and not amount.fraction and not amount.symbol:
        return replace(amount, last=scale_word, whole=amount.whole * _SCALES[scale_word.key])
    return amount


def _read_whole(token: Token, language: Language) -> Amount | None:
    if token.is_spoken:
        if token.key in language.articles and token.next.key == language.point:
            return None if language is ENGLISH else Amount(token, 1)
        if not token.digits:
            return None
        count, _, scale = token.text.rpartition(" ")
        if count and scale.lower() in language.millions:
            whole = value_of(count.lower(), language)
            if whole and not language.millions & set(count.lower().split()):
                return Amount(token, whole, millions=scale)
        return Amount(token, token.value)
    group, point = re.escape(language.group_mark), re.escape(language.decimal_mark)
    whole_part = rf"0|[1-9][0-9]{{0,14}}|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}}){{1,4}}"
    written = re.fullmatch(rf"([$€£]?)({whole_part})(?:{point}([0-9]+))?", token.key)
    if written is None:
        return None
    whole = int(written[2].replace(language.group_mark, ""))
    return Amount(token, whole, written[3] or "", symbol=written[1])


def _is_vague(token: Token, language: Language) -> bool:
    """ "A few hundred dollars" and "half a million" name no exact number."""
    first, *rest = token.key.split()
    if first in language.millions or (language is ENGLISH and first in _SCALES):
        return True
    if first in language.articles and len(rest) == 1 and rest[0] in language.millions:
        return True
    units = token.previous.previous
    if token.previous.key == language.joiner and units.between(1, 9):
        # "Fünf und zwanzig" may be one number or two.
        return value_of(f"{units.key} {language.joiner} {token.key}", language) is not None
    if token.previous.key == language.point:
        # It may be the end of a decimal that no rule could read.
        whole = token.previous.previous
        return whole.is_number or whole.key in (*_BEFORE_BARE_POINT, *language.articles)
    return first in language.articles and token.previous.key == "half"


def _percentage(amount: Amount, language: Language) -> Match | None:
    first = amount.last.next
    for last, said in ((first, first.key), (first.next, f"{first.key} {first.next.key}")):
        if said in language.percent and not amount.symbol:
            return Match(last, language.percent_format.format(amount=amount.write(language)))
    return None


def _money(token: Token, amount: Amount, language: Language) -> Match | None:
    unit = amount.last.next
    symbol = language.currencies.get(unit.key)
    if amount.symbol and language is ENGLISH:
        unit, symbol = unit if symbol == amount.symbol else amount.last, amount.symbol
    if not symbol or (amount.millions and language is not ENGLISH):
        return None
    last = unit
    if not amount.fraction and not amount.millions and (cents := _read_cents(unit, language)):
        last, amount = cents[0], replace(amount, fraction=cents[1])
    elif symbol == "£" and not amount.symbol and not _is_sterling(token, unit):
        return None
    written = amount.as_price().write(language)
    return Match(last, language.money_format.format(amount=written, symbol=symbol))


def _read_cents(unit: Token, language: Language) -> tuple[Token, str] | None:
    number = unit.next_past_comma
    if number.key in language.before_cents:
        number = number.next
    if number.between(0, 99) and number.next.key in language.cents and number.next.next.key != "m":
        return number.next, f"{number.value:02}"
    bare = unit.next
    if unit.next.key == "con":  # "nueve euros con cincuenta"
        bare = bare.next
    elif unit.closing == "." and unit.right and unit.right.text.islower():
        # No sentence begins with a small letter, so the model's full stop is a stray one.
        bare = unit.right
    cents = two_digits(bare)
    if not cents or not (after := cents[0].next):
        return cents
    begins_range = after.key in language.ranges and cents[0].value < after.next.value
    return cents if after.key in language.after_price and not begins_range else None


def _is_sterling(token: Token, unit: Token) -> bool:
    near = {other.key for other in token.earlier()} | {unit.next.key, unit.next.next.key}
    return bool(near & _ABOUT_MONEY) and not near & _ABOUT_WEIGHT and unit.next.key != "of"


def _plain(token: Token, amount: Amount, language: Language) -> Match | None:
    if amount.symbol or (amount.last is token and not token.is_spoken):
        return None
    if amount.fraction or amount.millions or amount.last is not token:
        return Match(amount.last, amount.write(language))
    if token.value <= language.largest_word or token.is_name or _is_idiom(token, language):
        return None
    if 2000 < token.value < 2100:  # most likely a year
        return Match(token, token.digits)
    return Match(token, amount.write(language))


def _is_idiom(token: Token, language: Language) -> bool:
    """ "A thousand thanks", "mille fois", "half past eleven", "a dollar fifty"."""
    said = [word for word in token.key.split() if word not in language.articles]
    if len(said) == 1 and token.value in (100, 1000) and not token.key.startswith("ein"):
        return True
    before = token.previous
    if before.key in language.currencies and before.previous.key in language.articles:
        return True
    return before.key in ("past", "to") and before.previous.key in ("half", "quarter")
