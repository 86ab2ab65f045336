import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import skill
from skill.answers.excerpts import attribute_excerpt, passage_excerpt
from skill.answers.stance import read_question
from skill.errors import InputError


def read_answer(question, answer):
    return read_question(question, [answer])[1][0]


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


@pytest.mark.parametrize(
    ("answer", "kept", "dropped"),
    [
        (
            "Hi there! It fits my cup holder fine. Hope this helps! Regards, the seller",
            "fits my cup holder",
            "Hope",
        ),
        ("Yes it fits, see https://shop.example/fit or call 1-800-555-0142", "Yes it fits", "555"),
        ("It fits, write to help@shop.example for more", "It fits", "shop"),
        ("Yes it fucking fits", "fits", "fuck"),
        ("It fits, but only if you take the handle off.", "only if you take the handle off", "  "),
        (
            "We bought two of these last summer for a long road trip with the kids and the dog and my "
            "sister, and sadly they do not fit the cup holders in our van.",
            "do not fit",
            "summer",
        ),
    ],
)
def test_what_is_read_out_is_the_part_that_answers(answer, kept, dropped):
    spoken = read_answer("Does it fit a cup holder?", answer).spoken
    assert kept in spoken
    assert dropped not in spoken


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from(["it", "fits", "not,", "5oz", "&", "well.", "but", "😀", "<b>", "$3"]),
        max_size=90,
    )
)
def test_an_excerpt_is_never_over_25_words(words):
    assert len(passage_excerpt(" ".join(words), "does it fit").split()) <= 25


@pytest.mark.parametrize(
    ("attribute", "said"),
    [
        ("Battery Type: AAA", "the battery type is AAA"),
        ("Dimensions: 3 x 4 cm", "the dimensions are 3 by 4 centimeters"),
        ("USB Charging: no", "no for USB charging"),
    ],
)
def test_attributes_are_said_as_a_person_would(attribute, said):
    assert attribute_excerpt(attribute, "") == said


def test_long_answers_that_only_repeat_the_question_stay_apart():
    answers = [
        "The blender usually stops working because the motor overheats after a minute or so.",
        "The blender usually stops working because the jug is not locked onto the base.",
        "Mine cuts out when the motor gets too hot, and runs again once it has cooled down.",
    ]
    groups = skill.consolidate("Why does the blender stop working?", answers).groups
    assert sorted(map(sorted, groups)) == [[0, 2], [1]]
