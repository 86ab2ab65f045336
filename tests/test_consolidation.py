import pytest

import skill
from skill.errors import InputError


def groups(question, *answers):
    result = skill.consolidate(question, answers)
    return sorted(map(sorted, result.groups)), result.unhelpful


def test_equivalent_answers_are_one_group():
    answers = [
        "Made in China.",
        "The label says China.",
        "Mine was made in Mexico.",
        "No idea, sorry.",
        "",
    ]
    assert groups("Where is it made?", *answers) == ([[0, 1], [2]], [3, 4])


def test_a_yes_and_a_no_are_never_one_group():
    answers = [
        "Yes, it works on a Mac.",
        "No, it does not work on a Mac.",
        "Yes it works with Mac.",
    ]
    assert groups("Does it work on a Mac?", *answers) == ([[0, 2], [1]], [])


def test_limits():
    assert groups("Is it big?") == ([], [])
    with pytest.raises(InputError, match="limit of 200"):
        groups("Is it big?", *["Yes"] * 201)


def test_long_answers_that_only_repeat_the_question_stay_apart():
    answers = [
        "The blender usually stops working because the motor overheats after a minute or so.",
        "The blender usually stops working because the jug is not locked onto the base.",
        "Mine cuts out when the motor gets too hot, and runs again once it has cooled down.",
    ]
    groups = skill.consolidate("Why does the blender stop working?", answers).groups
    assert sorted(map(sorted, groups)) == [[0, 2], [1]]
