"""What the simulator shows beside a reply: the products' titles, and why the reply was given."""

from dataclasses import asdict
from typing import Any

import msgspec

from skill.answers.findings import Finding
from skill.answers.quotations import spoken_question
from skill.merchant.title_review import tagged_words
from skill.store.interface import Store
from skill.titles.telling_apart import tell_apart
from skill.voice.dialogue.turn import Reply


def _reasons(store: Store, finding: Finding, name: str = "") -> dict[str, Any]:
    voters = [store.listing(voter.product) for voter in finding.voters]
    told = tell_apart(voters)
    names = [
        told[n]
        if item.product.offered and told.count(told[n]) == 1
        else f"{told[n]} ({item.product.id})"
        for n, item in enumerate(voters)
    ]
    # What a customer wrote may be unfit to show, so the page gets only what would be spoken.
    return {
        **{key: getattr(finding, key) for key in ("verdict", "source", "p_yes", "sensitive")},
        "name": name,
        "evidence": [
            asdict(item) | {"text": "", "question": spoken_question(item.question or "")}
            for item in finding.evidence
        ],
        "voters": [
            asdict(voter) | {"name": own, "question": spoken_question(voter.question)}
            for voter, own in zip(finding.voters, names, strict=True)
        ],
    }


def insight(store: Store, reply: Reply | None) -> dict[str, Any]:
    """Describe a reply's workings."""
    if reply is None:
        return {"titles": [], "reasons": [], "query": None}
    listings = [listing for listing, _ in reply.choices] or [*filter(None, [reply.listing])]
    compared = zip(reply.compared, (name for _, name in reply.choices), strict=False)
    findings = [(reply.finding, "")] if reply.finding else compared
    return {
        "titles": [tagged_words(listing) for listing in listings],
        "reasons": [_reasons(store, finding, name) for finding, name in findings],
        "query": msgspec.to_builtins(reply.query),
    }
