"""Each reader of a model's reply passes over its reasoning."""

import pytest

from kgeval.io.replies import after_reasoning, without_leading_reasoning, without_reasoning


@pytest.mark.parametrize("strip", [after_reasoning, without_leading_reasoning, without_reasoning])
def test_an_opening_block_is_removed(strip):
    assert strip("<think>Oslo?\nNo.</think>Bergen") == strip("Bergen") == "Bergen"


def test_a_block_that_was_cut_is_no_answer():
    assert without_reasoning("Bergen<think>or Oslo") == "Bergen"


def test_a_block_may_have_been_opened_in_the_prompt():
    assert after_reasoning("Oslo? No.</think>Bergen") == "Bergen"


def test_a_quoted_tag_does_not_make_a_verdict():
    reply = "It says <think></think>yes"
    assert without_leading_reasoning(reply) == reply
