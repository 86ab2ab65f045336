"""Trains models from a folder of data, and keeps them only if their held-out scores hold."""

import argparse
import json
import random
import shutil
from collections.abc import Callable
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

import torch

from skill.inference.files import MODELS
from training.calibration import PARTS, SCORES, calibrate
from training.export import REFERENCES
from training.inputs import Inputs
from training.loop import Options

RECIPES = ("vocabulary", "tagger", "judge", "encoder", "interpreter", "ranker", "cps", "homophones")
"""In order: each may use those before it."""
_MAY_FALL = 0.01


def _train(name: str, options: Options) -> None:
    import_module(f"training.{name}").train(options)


def _calibrate(names: list[str], options: Options) -> None:
    calibrate(dict.fromkeys(part for name in names for part in PARTS.get(name, ())), options)


def _seeded(work: Callable[..., None], subject: object, options: Options) -> None:
    random.seed(0)
    torch.manual_seed(0)
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    work(subject, options)


def _apart(work: Callable[..., None], subject: object, options: Options) -> None:
    """Work in a new process, which opens the models as they now are."""
    process = get_context("spawn").Process(target=_seeded, args=(work, subject, options))
    process.start()
    process.join()
    if process.exitcode:
        raise SystemExit(f"training failed at {subject}")


def fallen(before: dict[str, float], after: dict[str, float]) -> list[str]:
    """Name the scores that have not held."""
    return [name for name, score in before.items() if after.get(name, 0) < score - _MAY_FALL]


def main() -> None:
    """Train, calibrate, and put the shipped files back unless all went well."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with the files of inputs.sha256")
    parser.add_argument("--models", nargs="*", choices=RECIPES, help="default: all")
    parser.add_argument("--calibrate-only", action="store_true")
    parser.add_argument("--reuse", action="store_true", help="export from checkpoints")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--checkpoints", type=Path, default=Path("checkpoints"))
    given = parser.parse_args()
    options = Options(Inputs(given.data), given.checkpoints, given.threads, given.reuse)
    names = [name for name in RECIPES if name in (given.models or RECIPES)]
    copies = {
        folder: given.checkpoints / "shipped" / folder.name for folder in (MODELS, REFERENCES)
    }
    for folder, copy in copies.items():
        shutil.copytree(folder, copy, dirs_exist_ok=True)
    before = json.loads(SCORES.read_bytes())
    try:
        for name in () if given.calibrate_only else names:
            _apart(_train, name, options)
        _apart(_calibrate, names, options)
        if worse := fallen(before, json.loads(SCORES.read_bytes())):
            raise SystemExit(f"kept the shipped models, as these fell: {', '.join(worse)}")
    except BaseException:
        for folder, copy in copies.items():
            shutil.copytree(copy, folder, dirs_exist_ok=True)
        raise


if __name__ == "__main__":
    main()
