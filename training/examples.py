"""Says the texts in ever new ways: other signs, other punctuation and made-up slips."""

import re
from collections.abc import Callable, Iterator
from random import Random
from typing import TypeVar

from streams.styles.second_thoughts.conditions import OFTEN_DOUBLED, SMALL_WORDS, may_be_denied
from streams.styles.second_thoughts.cues import find_sign
from streams.styles.tables import english
from streams.styles.tokens import split
from training import texts
from training.texts import CORRECTION, Public

T = TypeVar("T")

MORE_SIGNS = "no weight", "no, weight", "um, no", "uh, sorry", "sorry, I mean", "well", "I meant"
# The marks before a sign, after it, and how often a recognizer writes them.
AROUND_SIGN = {
    (",", ","): 46,
    (",", ""): 14,
    ("", ""): 12,
    ("", ","): 5,
    (".", ","): 13,
    (".", ""): 3,
    (".", "."): 2,
    (",", "."): 2,
    ("...", ","): 2,
    ("-", ","): 1,
}
BEFORE_RESTART = {",": 44, "": 44, "...": 5, ".": 4, "-": 4}
ASIDES = "no", "sorry", "actually", "I mean", "wait", "oh", "well", "oops"
FILLERS = "um", "uh", "um,", "uh,", "er,"
HESITATIONS = (*FILLERS, "like", "you know")
LINKS = ", and ", " and ", ", ", ", but ", " so ", " because ", ". Actually, ", ". Well, "
SMALL_NUMBERS = (*english.DIGITS[2:], "ten", "twelve", "fifteen", "twenty", "thirty", "fifty")
YES_OR_NO = re.compile(r"(?:^|[.?!] )(?:Is|Are|Was|Were|Did|Do|Does|Has|Have)\b[^.?!]*$")


class Examples:
    def __init__(self, public: Public, similar: Callable[[str], list[str]], seed: int) -> None:
        """`similar` gives words that one might say in place of a word."""
        self._random, self._similar = Random(seed), similar
        self._corrections = texts.own("corrections-*.txt")
        self._look_alikes = texts.own("look-alikes-*.txt")
        self._heard = texts.own("heard.txt")
        signs = (found[2].strip() for found in CORRECTION.finditer("".join(self._corrections)))
        self._signs = [sign for sign in signs if sign and " not " not in sign] + [*MORE_SIGNS] * 40
        self._everyday = public.everyday
        self._meant = [_meant(line) for line in self._corrections]
        self._questions_meant = [line for line in self._meant if line.endswith("?")]
        self._asked = [written for _, written in public.questions]
        self._questions = [*filter(None, map(_question, public.questions))]

    def round(self) -> Iterator[str]:
        """Marked texts, for one pass of training."""
        for text in self._texts():
            yield self._varied(text)

    def spoken(self, line: str) -> str:
        """The marked text of a line with [taken back | sign | repair]."""
        while found := CORRECTION.search(line):
            before, after = line[: found.start()], line[found.end() :]
            old, sign, new = (part.strip() for part in found.groups())
            if sign and self._chance(0.4):
                sign = self._random.choice(self._signs)
                if self._chance(0.5):
                    old, new = new, old
            if sign and self._chance(0.25):
                before, old, new, after = self._reframed(before, old, new, after)
            line = self._corrected(before, old, sign, new, after)
        return line

    def _texts(self) -> Iterator[str]:
        some = self._some
        yield from map(self.spoken, self._corrections + some(self._corrections, 0.4))
        yield from self._look_alikes + some(self._look_alikes, 0.5) + self._heard
        yield from some(self._meant, 0.3) + some(self._everyday, 0.3) + some(self._asked, 0.1)
        yield from map(self._punctuated, self._questions)
        for line in some(self._meant, 0.4) + some(self._everyday, 0.05) + some(self._asked, 0.15):
            yield self._with_slip(line)
        for line in some(self._meant + self._look_alikes, 0.11) + some(self._everyday, 0.03):
            yield self._with_stutter(line)
        for line in some(self._meant, 0.08):
            yield self._followed(line)
        yield from map(self._answered, some(self._questions_meant, 0.25))
        yield from map(self._with_aside, some(self._meant + self._asked, 0.08))
        yield from filter(None, map(_denied, some(self._meant, 0.2) + some(self._asked, 0.12)))
        yield from filter(None, map(self._unmendable, some(self._corrections, 0.15)))

    def _reframed(self, before: str, old: str, new: str, after: str) -> tuple[str, str, str, str]:
        """The repair says more of the words around it again, or fewer, or the text is shorter."""
        (first, _, old_rest), (again, _, new_rest) = old.partition(" "), new.partition(" ")
        if first == again and old_rest and new_rest:
            return f"{before}{first} ", old_rest, new_rest, after
        way = self._random.random()
        if way < 0.4 and (lead := re.search(r"(?<![^ ])(?:[\w']+ ){1,2}$", before)):
            return before[: lead.start()], lead[0] + old, lead[0] + new, after
        if way < 0.6 and (tail := re.match(r" [\w']+(?=[.?])", after)):
            return before, old + tail[0], new + tail[0], after[tail.end() :]
        if way < 0.9 and (rest := re.match(r" (?:on|in|at|by|for|and|if|so|with) [^[]*$", after)):
            return before, old, new, rest[0][-1]
        return before, old, new, after

    def _corrected(self, before: str, old: str, sign: str, new: str, after: str) -> str:
        opens = not before or before.endswith((". ", "? ", "! "))
        if not sign:
            mark = self._pick(BEFORE_RESTART) + self._chance(0.08) * f" {self._filler()}"
            return f"{before}{{{old}{mark}}} {new}{after}"
        first, second = self._pick(AROUND_SIGN)
        if first == "." and re.match(r"[^.!]*\?", after) and (not opens or " " in old):
            # "Is it Monday? No, Friday." is an answer.
            if sign in ("no", "actually") and YES_OR_NO.search(before + old):
                first = ","
            else:
                second *= sign != "no"
                first, after = "?", after.replace("?", self._random.choice(".?"), 1)
        # "A cough, no fever" takes nothing back.
        if sign == "no" and first not in ("", "?") and may_be_denied(split(new)[0]):
            second = second or ","
        if self._chance(0.15):
            sign = sign.replace(",", "")
        if first == "," and after.startswith(" ") and self._chance(0.35):
            new += "{,}"
        return f"{before}{{{old}{first} {sign}{second}}} {new}{after}"

    def _punctuated(self, question: str) -> str:
        """Disfl-QA has few of a recognizer's commas."""
        sign = r"(?<=\w) ((?:or |oh )?(?:no wait|no|sorry|I mean|rather|actually|wait))\}"
        return re.sub(sign, r", \1,}", question) if self._chance(0.4) else question

    def _with_slip(self, line: str) -> str:
        """A similar word is said first, at times with the words around it."""
        words = line.split()
        slips = {i: self._slip(word.rstrip(".,?!")) for i, word in enumerate(words)}
        # People slip most on numbers, days and names.
        odds = {i: 1 + 5 * (i > 0 and _is_detail(words[i])) for i in slips if slips[i]}
        if not odds:
            return line
        index = self._pick(odds)
        start = max(index - self._pick({0: 6, 1: 3, 2: 1.5, 3: 0.5}), 0)
        end = index + 1 + self._pick({0: 8, 1: 2})
        said = " ".join(words[start:end])
        new = said.rstrip(".,?!")
        if re.search("[.,?!]", new):
            return line
        old = " ".join([*words[start:index], slips[index], *words[index + 1 : end]]).rstrip(".,?!")
        before = "".join(f"{word} " for word in words[:start])
        after = said[len(new) :] + "".join(f" {word}" for word in words[end:])
        if self._chance(0.25):
            before = " ".join(before.split(" ")[-self._random.randint(2, 4) :])
        return self._corrected(before, old, self._random.choice(self._signs), new, after)

    def _slip(self, word: str) -> str:
        if re.search(r"\d", word):
            return re.sub(r"\d+", lambda _: str(self._random.randint(1, 59)), word, count=1)
        others = SMALL_NUMBERS if word in SMALL_NUMBERS else self._similar(word)
        return self._random.choice([other for other in others if other != word] or [""])

    def _with_stutter(self, line: str) -> str:
        words = line.split()
        starts = [i for i, word in enumerate(words[:-2]) if word.lower() in SMALL_WORDS]
        if not starts:
            return line
        start = self._random.choice(starts + starts[:1])
        said = words[start:-1][: self._pick({1: 5, 2: 4, 3: 1.5, 4: 0.5})]
        if not all(word[-1].isalpha() for word in said) or said[-1].lower() in OFTEN_DOUBLED:
            return line
        before, old = " ".join(words[:start]), " ".join(said)
        if self._chance(0.15) and len(said[0]) > 2:
            return f"{before} {{{said[0][:2]}-}} {' '.join(words[start:])}"
        return self._corrected(f"{before} ", old, "", " ".join(words[start:]), "")

    def _followed(self, line: str) -> str:
        """Another thought comes after a sign, and takes nothing back."""
        aside, other = self._random.choice(ASIDES), self._random.choice(self._meant)
        first = line[:-1] + self._random.choice(",.") if line.endswith(".") else line
        link = self._pick({"": 6, "and ": 1, "but ": 1})
        return f"{first} {link}{aside}, {other}"

    def _answered(self, question: str) -> str:
        """The answer may say the question's last words again, and more may follow."""
        echo = " ".join(question[:-1].split()[-self._random.randint(1, 2) :])
        answer = self._random.choice(["No.", "Uh, no.", f"No {echo}.", f"No, no {echo}."])
        return (
            f"{question} {answer} {self._random.choice(self._questions_meant) * self._chance(0.7)}"
        )

    def _with_aside(self, line: str) -> str:
        """A sign falls between two words, neither of which could stand for the other."""
        words = line.split()
        places = [i for i in range(1, len(words)) if words[i - 1].lower() in SMALL_WORDS]
        if not places:
            return line
        index = self._random.choice(places)
        if words[index].lower() in SMALL_WORDS or self._chance(0.6):
            words[index - 1] += " actually"
        else:
            words[index - 1] += f", {self._random.choice(ASIDES)},"
        return " ".join(words)

    def _unmendable(self, line: str) -> str:
        """The repair comes too late for deleting to mend it: "Ask Ann about it, no, Bo"."""
        found = CORRECTION.search(line)
        if not found or not found[2].strip():
            return ""
        old, sign, new = (part.strip() for part in found.groups())
        after = line[found.end() :]
        if " " in new or not re.fullmatch(r"(?: [\w']+){2,6}\.", after):
            return ""
        return f"{line[: found.start()]}{old}{after[:-1]}, {sign}, {new}."

    def _varied(self, text: str) -> str:
        """People run their sentences together, and hesitate anywhere."""
        if self._chance(0.14):
            other = self._random.choice(self._look_alikes if self._chance(0.3) else self._meant)
            first, second = (text, other) if self._chance(0.5) else (other, text)
            text = first.rstrip(".?!") + self._random.choice(LINKS) + second
        for _ in range(self._chance(0.08 if "{" in text else 0.2) * (1 + len(text) // 70)):
            words = text.split()
            words.insert(self._random.randrange(len(words)), self._random.choice(HESITATIONS))
            text = " ".join(words)
        if self._chance(0.04):
            text = re.sub(r"\{,\}|,(?!\d)", "", text)
        if self._chance(0.1):
            return text.rstrip(".?")
        return text + "." if text[-1].isalpha() and self._chance(0.5) else text

    def _filler(self) -> str:
        return self._random.choice(FILLERS)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _some(self, lines: list[str], share: float) -> list[str]:
        return self._random.sample(lines, round(share * len(lines)))

    def _pick(self, weights: dict[T, float]) -> T:
        return self._random.choices([*weights], [*weights.values()])[0]


def _denied(line: str) -> str:
    """A "no" in place of an article: "it needs no password"."""
    denied, count = re.subn(r"(?<=[a-z]) (?:a|an|the|any|some) (?=[a-z])", " no ", line, count=1)
    return denied * count


def _is_detail(word: str) -> bool:
    return not word.islower() or word.rstrip(".,?!") in SMALL_NUMBERS


def _meant(line: str) -> str:
    return CORRECTION.sub(lambda found: found[3].strip(), line)


def _question(pair: tuple[str, str]) -> str | None:
    """One whose repair must be moved forward stays as it is. One that was reworded is left out."""
    said, written = pair
    if text := texts.marked(said, written):
        return text if text.count("{") == 1 and not text.endswith("}") else None
    wanted, heard = texts.keys(written), texts.keys(said)
    is_late = find_sign(split(said)) > len(heard) - 7
    return said if is_late and {*wanted} <= {*heard} and wanted[:2] == heard[:2] else None
