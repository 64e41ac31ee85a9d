"""Where a command gets its spaces and capitals."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streams.styles import shell
from streams.styles.style import Style
from tests.support.rewrites import styled

CASES = """
rm dash R F build slash star => rm -rf build/*
ssh dash p two thousand two hundred twenty two host => ssh -p 2222 host
Kill 12,345. => kill 12345
cut dash f 1 comma 200 => cut -f 1,200
RM -rf, build / star. => rm -rf build/*
cd src and and sudo rm dash R F code slash star => cd src && sudo rm -rf code/*
rm dash R F slash star => rm -rf/*
rm dash R F space slash star => rm -rf /*
rm dash R F build star => rm -rf build*
rm dash R F star => rm -rf *
rm backup tilde => rm backup~
rm dash R build dot dot => rm -r build..
rm dash R build dash output => rm -r build-output
rm temp star dot log => rm temp*.log
rm temp space star dot log => rm temp *.log
cd slash => cd /
sudo du dash S H slash star => sudo du -sh /*
sudo dash U bob ls slash etc => sudo -u bob ls /etc
cat a pipe less slash tmp => cat a | less /tmp
python dash M pytest slash tmp => python -m pytest /tmp
docker build slash srv => docker build /srv
docker build dash T app dot => docker build -t app .
build slash run dot sh => build/run.sh
cp notes dot txt tilde => cp notes.txt ~
cp dash R build slash space dist => cp -r build/ dist
git checkout dash dash space main => git checkout -- main
grep dash R todo star dot py => grep -r todo *.py
git branch dash capital D old => git branch -D old
git branch dash capital de old => git branch -D old
ls dash L capital A capital downloads => ls -lA Downloads
echo dollar sign capital P capital W capital D => echo $PWD
git commit dash M quote free some space now quote => git commit -m "free some space now"
mkdir my underscore space => mkdir my_space
"""
NAMES = sorted(shell.PROGRAMS | shell.TOOLS | shell.SUBCOMMANDS | {"photos", "b2", "get"})
BEFORE = ["", "sudo", "sudo dash E", "cd src and and", "ls pipe xargs", "ls semicolon", "time"]
SYMBOLS = ["slash", "star", "dot", "tilde", "dash", "dash V", "new line", "um,", "/", "/*"]


def written(said):
    return styled(said, Style.TERMINAL, "auto")


@pytest.mark.parametrize(("said", "line"), [row.split(" => ") for row in CASES.strip().split("\n")])
def test_examples(said, line):
    assert written(said) == line


@given(
    st.sampled_from(BEFORE), st.sampled_from(["rm dash R F", "mv", "ls"]), st.sampled_from(NAMES)
)
def test_a_programs_name_is_a_folder_like_any_other(before, command, name):
    assert written(f"{before} {command} {name} slash star").endswith(f" {name}/*")
    assert written(f"{before} {command} {name} space slash star").endswith(f" {name} /*")


@settings(max_examples=400)
@given(
    st.sampled_from(BEFORE),
    st.sampled_from(["rm", "rm dash R F", "shred", "git rm dash R"]),
    st.sampled_from(NAMES),
    st.lists(st.sampled_from(SYMBOLS * 3 + NAMES[::4]), max_size=5),
)
def test_no_guess_adds_a_whole_folder_to_what_is_erased(before, command, name, rest):
    line = written(" ".join([before, command, name, *rest]))
    assert not any(re.fullmatch(r"[/~.*]+", word) for word in line.split()), line


@settings(max_examples=300)
@given(st.lists(st.sampled_from(SYMBOLS * 3 + BEFORE + NAMES[::2]), max_size=8))
def test_the_root_stands_alone_only_right_after_a_program_that_looks(said):
    words = written(" ".join(["true and and", *said])).split()
    for index in (index for index, word in enumerate(words) if word in ("/", "/*")):
        before = next(word for word in reversed(words[:index]) if not word.startswith("-"))
        assert before in shell.LOOKING or words[index - 1].endswith(("&", "|", ";")), words
