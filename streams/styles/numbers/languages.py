"""How each language says and writes numbers. The number words themselves come from text2num.

Intel Macs get its version 2, which leaves French numbers such as "quatre-vingt-dix-neuf" as words.
"""

from dataclasses import dataclass, field

from streams.styles.tables.table import words


@dataclass(frozen=True)
class Language:
    code: str
    # Numbers up to this one stay words, unless they have a unit.
    largest_word: int
    # Articles that also mean "one". They count only inside a longer number.
    articles: frozenset[str]
    # The "and" inside a number, and the words of which one must stand beside it.
    joiner: str
    joins_after: frozenset[str] = frozenset()
    joins_before: frozenset[str] = frozenset()
    # Words that stay beside the figures: "2.5 million".
    millions: frozenset[str] = frozenset()
    # Forms that text2num doesn't know, each with one that it does.
    aliases: dict[str, str] = field(default_factory=dict)
    # What stands between the ends of a range.
    ranges: frozenset[str] = frozenset()
    point: str = ""
    percent: tuple[str, ...] = ()
    currencies: dict[str, str] = field(default_factory=dict)
    cents: frozenset[str] = frozenset()
    # What stands between a currency and its cents.
    before_cents: frozenset[str] = frozenset()
    # Words that may follow a price whose cents aren't named: "nine dollars fifty each".
    after_price: frozenset[str] = frozenset()
    decimal_mark: str = ","
    group_mark: str = "."
    # Four figures are not grouped by default, since they may be a year.
    grouped_from: int = 10_000
    percent_format: str = "{amount} %"
    money_format: str = "{amount} {symbol}"


ENGLISH = Language(
    "en",
    largest_word=10,
    articles=words("a"),
    joiner="and",
    joins_after=words("hundred thousand million billion"),
    millions=words("million billion trillion"),
    aliases={"a": "one"},
    ranges=words("to or and through"),
    point="point",
    percent=("percent", "per cent"),
    currencies={"dollar": "$", "dollars": "$", "euro": "€", "euros": "€"}
    | {"pound": "£", "pounds": "£"},
    cents=words("cent cents pence penny p"),
    before_cents=words("and"),
    after_price=words(
        "a an and at but each for if in including is now on or per please plus so to was with"
    ),
    decimal_mark=".",
    group_mark=",",
    grouped_from=1000,
    percent_format="{amount}%",
    money_format="{symbol}{amount}",
)
GERMAN = Language(
    "de",
    largest_word=12,
    articles=words("ein eine"),
    joiner="und",
    # 25 is written as one word, so "zwischen fünf und zwanzig" has two numbers.
    joins_after=words("hundert tausend"),
    millions=words("million millionen milliarde milliarden"),
    aliases={"eine": "ein"},
    ranges=words("bis oder und"),
    point="komma",
    percent=("prozent",),
    currencies={"euro": "€"},
    cents=words("cent"),
    before_cents=words("und"),
    after_price=words("für im inklusive oder plus pro und"),
)
FRENCH = Language(
    "fr",
    largest_word=10,
    articles=words("un une"),
    joiner="et",
    joins_before=words("un une onze"),
    millions=words("million millions milliard milliards"),
    ranges=words("à ou et"),
    point="virgule",
    percent=("pour cent", "pourcent", "pourcents"),
    currencies={"euro": "€", "euros": "€"},
    cents=words("centime centimes"),
    before_cents=words("et"),
    after_price=words("chacun et la le ou par pièce pour"),
    group_mark=" ",
)
SPANISH = Language(
    "es",
    largest_word=10,
    articles=words("un una"),
    joiner="y",
    joins_after=words("treinta cuarenta cincuenta sesenta setenta ochenta noventa"),
    millions=words("millón millones"),
    aliases={"veintiún": "veintiuno"},
    ranges=words("a o y"),
    point="coma",
    percent=("por ciento", "por cien"),
    currencies={"euro": "€", "euros": "€"},
    cents=words("céntimo céntimos"),
    before_cents=words("con y"),
    after_price=words("al cada o para por y"),
)

LANGUAGES = {language.code: language for language in (ENGLISH, GERMAN, FRENCH, SPANISH)}
