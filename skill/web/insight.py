"""What the simulator shows beside a reply: the screen's products, and why the answer was given."""

from dataclasses import asdict
from typing import Any

from skill.answers.findings import Finding
from skill.merchant.title_review import tagged_words
from skill.store.interface import Store
from skill.titles.spoken import spoken_title
from skill.voice.turn import Reply


def _reasons(store: Store, finding: Finding) -> dict[str, Any]:
    def name(product: str) -> str:
        listing = store.listing(product)
        return spoken_title(listing) if listing.product.offered else product

    return {
        **{key: getattr(finding, key) for key in ("verdict", "source", "p_yes", "sensitive")},
        "evidence": [asdict(item) for item in finding.evidence],
        "voters": [asdict(voter) | {"name": name(voter.product)} for voter in finding.voters],
    }


def insight(store: Store, reply: Reply | None) -> dict[str, Any]:
    """Describe a reply's workings."""
    if reply is None:
        return {"titles": [], "reasons": None}
    listings = [listing for listing, _ in reply.choices] or [*filter(None, [reply.listing])]
    return {
        "titles": [tagged_words(listing) for listing in listings],
        "reasons": reply.finding and _reasons(store, reply.finding),
    }
