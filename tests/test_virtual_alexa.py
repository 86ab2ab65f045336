"""Whole conversations through an independent client, against the shipped interaction model."""

import shutil
import subprocess
from pathlib import Path

import pytest

from skill.web.local import local_app
from tests.servers import serving

HERE = Path(__file__).parent
CONVERSATIONS = {
    "en-US": [
        ("find the breeze stroller", "Larkwheel"),
        ("does it fold flat", "Yes, according to three owners"),
        ("can i fold it with one hand", "similar products"),
        ("which products", "For the "),
        ("how much is it", "on sale"),
        ("add it to my cart", "sent a link"),
        ("stop", "Goodbye"),
    ],
    "en-GB": [
        ("do you stock kettles", "First, "),
        ("next", "First, "),
        ("the second one", "What would you like to know"),
        ("help", "basket"),
        ("cancel", "Goodbye"),
    ],
}


@pytest.mark.parametrize("locale", CONVERSATIONS)
def test_conversation(demo, locale):
    if (
        not shutil.which("node")
        or subprocess.run(
            ["node", "-e", "require('virtual-alexa')"], capture_output=True
        ).returncode
    ):
        pytest.skip("needs virtual-alexa: source .ci/tools")
    model = HERE.parent / "interaction_model" / "interactionModels" / "custom" / f"{locale}.json"
    utterances, wanted = zip(*CONVERSATIONS[locale], strict=True)
    with serving(local_app(demo)) as address:
        command = [
            "node",
            HERE / "virtual_alexa.js",
            model,
            f"{address}/invoke",
            locale,
            *utterances,
        ]
        replies = subprocess.check_output(command, text=True, timeout=60).splitlines()
    for reply, words in zip(replies, ("Welcome", *wanted), strict=True):
        assert words in reply
