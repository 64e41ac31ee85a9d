"""For the tests of rules that return rewrites."""

from hypothesis import strategies as st

from streams.engine.events import Final
from streams.styles.apply import style_final
from streams.styles.style import ALL


def cases(table):
    """Each line is `said | written`, or a text that must stay as it is."""
    rows = [line.split(" | ") for line in table.splitlines() if line]
    return [(row[0], row[-1]) for row in rows]


def styled(text, style, language, changes=ALL):
    return style_final(Final(text, (), 0), style, language, changes).text


def rewritten(find, text, language="en"):
    words, result, done = text.split(), [], 0
    for start, end, replacement in find(words, language):
        assert done <= start < end <= len(words)
        result += [*words[done:start], replacement]
        done = end
    return " ".join(result + words[done:])


def sentences(vocabulary):
    marks = st.sampled_from(["", "", "", "", "", ",", "."])
    word = st.builds(str.__add__, st.sampled_from(vocabulary.split()), marks)
    return st.lists(word, max_size=12).map(" ".join)
