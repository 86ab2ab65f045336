"""What Alexa demands of every response."""

import json
from xml.etree import ElementTree


def spoken(output):
    root = ElementTree.fromstring(output["ssml"])
    assert root.tag == "speak"
    assert len(root) == 0, "the skill writes no tags, so this one came from someone's text"
    assert len(output["ssml"]) <= 8000
    return root.text or ""


def assert_valid(envelope):
    assert len(json.dumps(envelope)) <= 24_576
    response = envelope["response"]
    speech = spoken(response["outputSpeech"]) if "outputSpeech" in response else ""
    if response.get("shouldEndSession") is False:
        prompt = spoken(response["reprompt"]["outputSpeech"])
        assert "?" in prompt
        assert speech.endswith(prompt)
    if card := response.get("card"):
        assert len(json.dumps(card)) <= 8000
        assert "<speak" not in json.dumps(card)
    return speech
