"""Answers a question: own evidence, the listing, the CPS vote, and consolidation."""
