"""Tells the merchant what was asked. A journal that fails never costs the shopper an answer."""

import logging
import re
from dataclasses import replace

from skill.answers.findings import Finding
from skill.errors import StoreError
from skill.inference.wording import normalise
from skill.store.journal import Journal, Note
from skill.text.unfit import without_contact_details

_LOG = logging.getLogger("shelftalk")
# Contact details as they are dictated: "jo at example dot com", "5 5 5 0 1 ...".
_DICTATED = re.compile(
    r"\S+(?: dot \S+)* at \S+(?: dot \w+|\.\w+)+|(?<!model )(?<!part )(?<![\w-])\d(?:[ .-]?\d){6,}"
)


def keep_note(journal: Journal | None, note: Note) -> bool:
    """Keep a note without any contact details, and tell whether it was kept."""
    if journal is None:
        return False
    question = without_contact_details(note.question)
    if _DICTATED.search(with_digits := normalise(question)):
        question = _DICTATED.sub("…", with_digits)
    try:
        journal.add(replace(note, question=question))
    except StoreError as error:
        _LOG.warning("A note was lost: %s", error)
        return False
    return True


def count_answer(journal: Journal | None, finding: Finding) -> None:
    """Count an answer for the merchant's overview."""
    try:
        if journal:
            journal.count("none" if finding.verdict == "unknown" else finding.source)
    except StoreError as error:
        _LOG.warning("An answer was not counted: %s", error)
