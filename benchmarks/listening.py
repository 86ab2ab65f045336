"""Speaks utterances with Piper, transcribes them with Whisper, and gives them to the skill.

Usage: python -m benchmarks.listening [TASKS.tsv]
Each line is what was typed before, what is spoken, and a pattern that the reply must match. The
shop is the demo shop. Tune on spoken_tasks.tsv; the default, spoken_test.tsv, is kept apart.
"""

import csv
import re
import sys
from itertools import cycle
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from scipy.signal import resample_poly
from transformers import WhisperForConditionalGeneration, WhisperProcessor

import skill

_VOICES = (
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "en/en_US/john/medium/en_US-john-medium",
)
_WHISPER = "openai/whisper-small"
_RATE = 16_000


def _voice(name: str) -> PiperVoice:
    return PiperVoice.load(
        *(
            hf_hub_download("rhasspy/piper-voices", f"{name}.{kind}")
            for kind in ("onnx", "onnx.json")
        )
    )


def main(path: Path) -> None:
    """Print each failure, and the share of tasks that succeed."""
    processor, whisper = (
        WhisperProcessor.from_pretrained(_WHISPER),
        WhisperForConditionalGeneration.from_pretrained(_WHISPER),
    )
    with path.open(encoding="utf-8") as file:
        tasks = list(csv.DictReader(file, delimiter="\t"))
    shop, right = skill.Shop(), 0
    for task, voice in zip(tasks, cycle([*map(_voice, _VOICES)]), strict=False):
        sound = np.concatenate(
            [chunk.audio_float_array for chunk in voice.synthesize(task["spoken"])]
        )
        sound = np.pad(resample_poly(sound, _RATE, voice.config.sample_rate), _RATE // 4)
        features = processor(sound, sampling_rate=_RATE, return_tensors="pt").input_features
        heard = processor.batch_decode(
            whisper.generate(features, language="en", max_length=34), skip_special_tokens=True
        )[0]
        conversation = shop.chat()
        conversation.open()
        *_, reply = map(conversation.say, [*filter(None, task["before"].split("; ")), heard])
        if re.search(task["reply"], reply.speech):
            right += 1
        else:
            print(f"{task['spoken']!r}, heard as {heard!r}: {reply.speech}", flush=True)
    print(f"{right} of {len(tasks)} ({right / len(tasks):.0%})")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("spoken_test.tsv"))
