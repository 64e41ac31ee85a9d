"""The final answer among a model's thoughts, in the shapes that services give."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.outbound.completions import content
from common.outbound.endpoint import ServiceError
from tests.support.service import chat_reply

DRAFT, ANSWER = '{"title": "Draft"}', '{"title": "Launch"}'
ANALYSIS = "<|channel|>analysis<|message|>"
FINAL = "<|end|><|start|>assistant<|channel|>final"
THINKING = {"type": "thinking", "thinking": [{"type": "text", "text": DRAFT}]}
SHAPES = [
    "<think>{thought}</think>{answer}",
    "{thought}</think>{answer}",
    "<Thinking>{thought}</Thinking><think>{thought}</think>{answer}",
    "<seed:think>{thought}</seed:think>{answer}",
    "[THINK]{thought}[/THINK]{answer}",
    "{thought}[/THINK]{answer}",
    "<|channel>thought\n{thought}<channel|>{answer}",
    ANALYSIS + "{thought}" + FINAL + "<|message|>{answer}<|return|>",
    "<|start|>assistant" + ANALYSIS + "{thought}" + FINAL + " <|constrain|>json<|message|>{answer}",
    "<|channel|>final<|message|>{answer}<|end|>",
    "analysis{thought}assistantfinal{answer}",
]
prose = st.lists(st.sampled_from([DRAFT, "think", '"', "{", "\n", " ", "<b>", "[1]"])).map("".join)
quoting = st.sampled_from(["<think>", "a</think>b", "[THINK]", ANALYSIS]).map(
    lambda mark: json.dumps({"summary": mark})
)


def answer_in(said, finish_reason="stop"):
    return content(chat_reply(said, finish_reason)[1])


@pytest.mark.parametrize("shape", SHAPES)
@given(thought=prose, answer=prose | quoting)
def test_the_answer_comes_back_whole_and_the_thought_never(shape, thought, answer):
    assert answer_in(shape.format(thought=thought, answer=answer)) == answer


@given(prose | quoting)
def test_an_answer_without_a_thought_is_left_alone(answer):
    assert answer_in(answer) == answer


def test_a_thought_after_the_answer_is_dropped():
    assert answer_in(f"{ANSWER}<think>{DRAFT}</think>") == ANSWER


def test_only_the_text_parts_of_a_list_count():
    halves = [{"type": "text", "text": half} for half in (ANSWER[:5], ANSWER[5:])]
    assert answer_in([THINKING, {"type": "reasoning", "text": DRAFT}, *halves]) == ANSWER


@pytest.mark.parametrize(
    ("said", "finish_reason", "why"),
    [
        ([THINKING], "stop", "still thinking"),
        (f"[THINK]{DRAFT}", "stop", "still thinking"),
        (f"{ANALYSIS}{DRAFT}<|end|>", "stop", "still thinking"),
        ("<think></think>" * 10_000, "stop", "still thinking"),
        ([{"type": "refusal", "refusal": "No."}], "stop", "refused"),
        (ANSWER, "length", "cut off"),
        (ANSWER, "model_length", "cut off"),
        (ANSWER, "error", "failed"),
        (None, "stop", "no answer"),
        ([7], "stop", "no answer"),
        ({"text": ANSWER}, "stop", "no answer"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_no_answer(said, finish_reason, why):
    with pytest.raises(ServiceError, match=why):
        answer_in(said, finish_reason)


@pytest.mark.parametrize("said", [None, "", "That is not something for me."])
def test_a_refusal_is_no_answer_whatever_comes_with_it(said):
    with pytest.raises(ServiceError, match="refused"):
        content({"choices": [{"message": {"content": said, "refusal": "No."}}]})
