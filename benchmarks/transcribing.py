"""Speaks text with Piper and transcribes it with Whisper."""

from functools import cache
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from platformdirs import user_cache_path
from scipy.signal import resample_poly
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from training.data import text_key

VOICES = (
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "en/en_US/john/medium/en_US-john-medium",
)
_WHISPER = "openai/whisper-small"
_RATE = 16_000


@cache
def _voice(name: str) -> PiperVoice:
    files = (f"{name}.onnx", f"{name}.onnx.json")
    return PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", file) for file in files))


@cache
def _whisper() -> tuple[Any, Any]:
    return (
        WhisperProcessor.from_pretrained(_WHISPER),
        WhisperForConditionalGeneration.from_pretrained(_WHISPER),
    )


def _transcribe(text: str, voice: PiperVoice) -> str:
    processor, whisper = _whisper()
    sound = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(text)])
    sound = np.pad(resample_poly(sound, _RATE, voice.config.sample_rate), _RATE // 4)
    features = processor(sound, sampling_rate=_RATE, return_tensors="pt").input_features
    tokens = whisper.generate(features, language="en", max_length=34)
    return str(processor.batch_decode(tokens, skip_special_tokens=True)[0]).strip()


def as_heard(text: str, voice: str) -> str:
    """Give the transcript. It is kept, as Piper never speaks the same way twice."""
    folder = user_cache_path("shelftalk", ensure_exists=True) / "transcripts"
    folder.mkdir(exist_ok=True)
    kept = folder / text_key(_WHISPER, voice, text)
    if not kept.exists():
        kept.write_text(_transcribe(text, _voice(voice)), "utf-8")
    return kept.read_text("utf-8")
