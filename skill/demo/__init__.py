"""The demo shop. Its brands, products, questions and answers are all fictional."""

from pathlib import Path

from platformdirs import user_cache_path

from skill.store.digests import current_models, digest
from skill.store.embedded.manifest import MANIFEST, checksum

FILES = sorted(Path(__file__).parent.glob("*.jsonl"))


def demo_store() -> Path:
    """Give the demo shop's store, building it in the user's cache on first use."""
    folder = (
        user_cache_path("shelftalk") / f"demo-{digest(current_models(), [*map(checksum, FILES)])}"
    )
    if not (folder / MANIFEST).exists():
        from skill.building import build

        build(
            FILES,
            folder,
            currency="USD",
            cart_link="https://shop.example/cart/{sku}:1",
            progress=True,
        )
    return folder
