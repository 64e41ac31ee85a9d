"""Trains the tagger on marked texts."""

from collections.abc import Iterable, Iterator
from random import Random

import click
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from streams.styles.second_thoughts import cues, tagger
from streams.styles.tokens import split
from training import texts
from training.examples import Examples
from training.model import Tagger

PIECES_IN_BATCH = 900
LEARNING_RATE = 2e-4
WARM_UP = 0.04
NO_TAG = -1

Example = tuple[list[int], list[int]]
"""The pieces of a passage, and their tags."""


def fit(model: Tagger, examples: Examples, rounds: int, seed: int) -> None:
    random = Random(seed)
    optimizer = torch.optim.AdamW(model.parameters(), LEARNING_RATE, weight_decay=0.05, fused=True)
    model.train()
    for number in range(rounds):
        batches, losses = _batches([*_encoded(examples.round(), model.pieces)], random), []
        for step, batch in enumerate(batches, 1):
            done = (number + step / len(batches)) / rounds
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(done / WARM_UP, 1 - done)
            loss = _loss(model, batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimizer.step()
            optimizer.zero_grad()
            losses.append(loss.item())
        click.echo(f"Round {number + 1} of {rounds}: loss {sum(losses) / len(losses):.4f}")


def _encoded(marked: Iterable[str], pieces: list[str]) -> Iterator[Example]:
    """The passages that the tagger would be shown."""
    tokenizer = tagger.tokenizer_for(pieces)
    for text, goes in map(texts.parse, marked):
        tokens = split(text)
        if 2 * len(tokens) != len(goes):
            continue
        for passage in cues.passages(tokens):
            own, goes = goes[: 2 * len(passage)], goes[2 * len(passage) :]
            # What is taken back across passages can't be learned.
            if cues.has_cue(passage) and not own[-2]:
                encoding = tokenizer.encode([*tagger.units(passage)], is_pretokenized=True)
                tags = [NO_TAG] * len(encoding)
                for unit, position in tagger.first_pieces(encoding).items():
                    tags[position] = own[unit]
                yield encoding.ids, tags


def _batches(examples: list[Example], random: Random) -> list[list[Example]]:
    """Each holds passages of like length, so that little is padding."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda each: len(each[0]) + 3 * random.random()):
        if len(batches[-1]) * len(example[0]) >= PIECES_IN_BATCH:
            batches.append([])
        batches[-1].append(example)
    random.shuffle(batches)
    return batches


def _loss(model: Tagger, batch: list[Example]) -> Tensor:
    pieces = pad_sequence([torch.tensor(ids) for ids, _ in batch], batch_first=True)
    tags = pad_sequence([torch.tensor(own) for _, own in batch], True, NO_TAG)
    with torch.autocast("cpu", torch.bfloat16):
        logits = model.logits(pieces, (pieces > 0)[:, None, None])
    tagged = tags != NO_TAG
    return functional.binary_cross_entropy_with_logits(logits[tagged].float(), tags[tagged].float())
