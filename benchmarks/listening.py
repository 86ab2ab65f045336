"""Gives the skill spoken tasks, as Whisper heard them.

Usage: python -m benchmarks.listening [TASKS.tsv [STORE]]
Each line is what was typed before, what is spoken, a pattern that the reply or its link must match,
and any products of which one must be chosen or read out. spoken_tasks.tsv, for tuning, and
spoken_test.tsv are for the demo shop. spoken_shop.tsv is for Magento's sample shop, Luma, built
with `--currency USD --cart-link https://cart.example/{sku}`.
"""

import csv
import re
import sys
from itertools import cycle
from pathlib import Path

import skill
from benchmarks.transcribing import VOICES, as_heard
from skill.voice.state import State


def failure(shop: skill.Shop, task: dict[str, str], utterance: str) -> str | None:
    """Give the skill's reply, if it is wrong."""
    conversation = shop.chat()
    conversation.open()
    *_, last = map(conversation.say, [*filter(None, task["before"].split("; ")), utterance])
    state, wanted = State.restore(last.response.get("sessionAttributes")), task["products"].split()
    at_hand = [state.product] if state.product else state.shown
    links = re.findall(r"https://\S+", last.response["response"].get("card", {}).get("content", ""))
    is_heard = re.search(task["reply"], " ".join([last.speech, *links]), re.IGNORECASE)
    is_right = is_heard and (not wanted or {*wanted} & {*at_hand})
    return None if is_right else last.speech


def main(
    path: str = str(Path(__file__).with_name("spoken_test.tsv")), store: str | None = None
) -> None:
    """Print each failure, and the share of tasks that succeed, spoken and as written."""
    with Path(path).open(encoding="utf-8") as file:
        tasks = list(csv.DictReader(file, delimiter="\t"))
    shop, spoken, written = skill.Shop(store), 0, 0
    for task, voice in zip(tasks, cycle(VOICES), strict=False):
        heard = as_heard(task["spoken"], voice)
        written += failure(shop, task, task["spoken"]) is None
        if (reply := failure(shop, task, heard)) is None:
            spoken += 1
        else:
            print(f"{task['spoken']!r}, heard as {heard!r}: {reply}", flush=True)
    print(
        f"Of {len(tasks)}: {spoken / len(tasks):.1%} spoken, {written / len(tasks):.1%} as written"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
