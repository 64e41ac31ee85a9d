"""Trying a style on typed text, on the page and with the command."""

import subprocess

import pytest
from django.contrib.auth.models import User

from streams import term_lines, terms

ENTRIES = "cube control -> kubectl", "my signature -> Um, bye bye,\nforty nine dollars"
LINES = "Um, we have\xa0to run cube control.", "", "Thanks. New line. Café.", " ", "一\u2028二"
STYLED = "We have to run kubectl.\n\nThanks.\\nCafé.\n\n一\\n二\n"


def test_the_page_uses_the_vocabulary_and_leaves_a_snippet_alone(db, client):
    client.force_login(User.objects.create_superuser("owner"))
    terms.add([*map(term_lines.parse, ENTRIES)])
    form = {"text": "Um, we have\xa0to run cube control. My signature.", "style": "prose"}
    tried = client.post("/dashboard/dictation/try/", form).text
    assert ">We have to run kubectl. Um, bye bye,\nforty nine dollars<" in tried


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_each_line_gives_one_line(hex, encoding, end):
    hex("vocabulary", "add", *ENTRIES)
    done = hex.run("styles", "try", "-", stdin=end.join(LINES).encode(encoding))
    assert (done.returncode, done.stdout, done.stderr) == (0, STYLED, "")


def test_no_input_and_input_that_is_no_text(hex):
    assert hex.run("styles", "try", "-").stdout == ""
    refused = hex.run("styles", "try", "-", stdin="Café\n".encode("latin-1"))
    assert (refused.returncode, "not UTF-8" in refused.stderr) == (1, True)


def test_a_text_keeps_its_real_line_breaks(hex):
    hex("vocabulary", "add", *ENTRIES)
    assert hex("styles", "try", "Hi. New line. Run cube control.") == "Hi.\nRun kubectl."


def test_a_line_is_answered_before_the_next_is_sent(hex):
    pipe = subprocess.PIPE
    with hex.spawn("styles", "try", "-", stdin=pipe, stdout=pipe) as process:
        for line, answer in (b"\n", b"\n"), (b"Um, hello.\r\n", b"Hello.\n"):
            process.stdin.write(line)
            process.stdin.flush()
            assert process.stdout.readline() == answer
        process.stdin.close()
        assert process.wait() == 0
