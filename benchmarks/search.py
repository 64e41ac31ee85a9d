"""Whether search finds the passage that answers a question, and how long its slowest queries take.

Each question is searched as it is written, in its own meeting, without speakers' names. Times are
processor seconds for 50 results, and grow with the amount of text.

python -m benchmarks.search QUESTIONS
"""

import json
import os
import random
import tempfile
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

import click

from benchmarks.report import Targets, hardware, progress, table

WORDS_A_MINUTE = 150


@click.command()
@click.argument("questions", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--meetings", default=5000, show_default=True, help="How many to time queries on.")
@click.option("--minutes", default=30, show_default=True, help="The length of each of them.")
def main(questions, meetings, minutes):
    """QUESTIONS is a JSONL file of QMSum's, with transcripts and the turns that answer each."""
    recorded = [json.loads(line) for line in questions.read_text("utf-8").splitlines()]
    print(hardware())
    with tempfile.TemporaryDirectory() as folder:
        open_data_folder(folder)
        targets = Targets()
        passages, lines = zip(*(hit for each in recorded for hit in ask(each)), strict=True)
        targets.at_least(f"Of {len(passages)} questions, a passage answers", sum(passages), 65)
        print(f"The line that is shown is itself part of the answer for {sum(lines)}.")
        print(f"A chat model that is asked gets to read some of the answer for {shown(recorded)}.")
        turns = [turn["content"] for each in recorded for turn in each["meeting_transcripts"]]
        progress(f"Storing {meetings} meetings")
        store_many(turns, meetings, minutes)
        seconds = time_queries(turns)
        table(("Query", "Seconds"), [(name, f"{each:.2f}") for name, each in seconds.items()])
        targets.at_most("The slowest query", max(seconds.values()), 2, " s")
        targets.print()


def open_data_folder(folder):
    import django

    os.environ["HEX_APPLICATION_SUPPORT_DIR"] = folder
    os.environ["DJANGO_SETTINGS_MODULE"] = "hexsite.settings"
    django.setup()
    from hexsite import database

    database.open_data_folder()


def store(lines):
    from meetings.models import Entry, Meeting, Status
    from meetings.search import index

    meeting = Meeting.begin("Untitled", Status.COMPLETE)
    entries = [
        Entry(meeting=meeting, source="system", start_ms=number, end_ms=number + 1, text=line)
        for number, line in enumerate(lines)
    ]
    index.put(meeting, Entry.objects.bulk_create(entries))
    return meeting


def ask(recorded):
    """For each question, whether one of the first three passages answers it, and their lines."""
    from meetings import queries

    meeting = store([turn["content"] for turn in recorded["meeting_transcripts"]])
    for question in recorded["specific_query_list"]:
        found = queries.search(question["query"], since=meeting.ended_ms)["results"]
        spans = [(int(first), int(last)) for first, last in question["relevant_text_span"]]
        yield [
            any(
                place["start_ms"] <= last and place["end_ms"] > first
                for result in found
                for place in result[kind]
                for first, last in spans
            )
            for kind in ("passages", "entries")
        ]


def shown(recorded):
    """For how many questions the excerpt of `hex meetings ask` holds a turn that answers."""
    from meetings.chat import excerpts, prompts
    from meetings.models import Entry, Speaker

    hits = 0
    for each in recorded:
        entries = [
            Entry(start_ms=number, text=turn["content"], said_by=Speaker(name=turn["speaker"]))
            for number, turn in enumerate(each["meeting_transcripts"])
        ]
        for question in each["specific_query_list"]:
            room = prompts.PART_BYTES - prompts.size(question["query"])
            hits += any(
                int(first) <= entry.start_ms <= int(last)
                for entry in excerpts.choose(entries, question["query"], room)
                for first, last in question["relevant_text_span"]
            )
    return hits


def store_many(turns, count, minutes):
    """Turns drawn at random, so that words and phrases are as frequent as in real talk."""
    from django.db import transaction

    chance, long_turns = random.Random(1), [turn for turn in turns if len(turn.split()) >= 8]
    usual_words = sum(len(turn.split()) for turn in long_turns) / len(long_turns)
    with transaction.atomic():
        for _ in range(count):
            store(chance.choices(long_turns, k=round(minutes * WORDS_A_MINUTE / usual_words)))


def hard_queries(turns):
    from meetings.search.common_words import COMMON_WORDS
    from meetings.search.words import fold

    words = fold(" ".join(turns)).split()
    telling = [word for word in words if word not in COMMON_WORDS]

    def commonest(items, form="{}"):
        return " ".join(form.format(item) for item, _ in Counter(items).most_common(500))

    pairs = [" ".join(pair) for pair in pairwise(words)]
    return {
        "Two words": "the battery",
        "A question": "What did the group decide about the price of the remote control?",
        "Five common words, repeated": "the and to of you " * 60,
        "The same in quotes": '"' + "the and to of you " * 60,
        "One letter, repeated": "i " * 500,
        "The five commonest telling words": " ".join(commonest(telling).split()[:5]),
        "The commonest words": commonest(words),
        "The commonest beginnings": commonest(word[:3] for word in telling if len(word) > 3),
        "The commonest words, each in quotes": commonest(words, '"{}"'),
        "The commonest pairs, each in quotes": commonest(pairs, '"{}"'),
        "Thirty of those pairs": " ".join(commonest(pairs, '"{}"').split()[:60]),
        "Pairs and beginnings": " ".join(
            commonest(pairs, '"{}"').split()[:60]
            + commonest(word[:3] for word in telling if len(word) > 3).split()
        ),
        "The longest turn": max(turns, key=len),
    }


def time_queries(turns):
    from meetings import queries

    seconds = {}
    for name, query in hard_queries(turns).items():
        # The processor's time, which other programs on a busy computer don't add to.
        began = time.process_time()
        queries.search(query[:999], limit=queries.MAX_FOUND)
        seconds[name] = time.process_time() - began
    return seconds


if __name__ == "__main__":
    main()
