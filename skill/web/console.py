"""The console's routes."""

from collections import Counter
from functools import lru_cache
from typing import Any

from flask import Blueprint, Response, current_app, request

from skill.merchant.gaps import gaps
from skill.merchant.inbox import Waiting, inbox
from skill.merchant.spreadsheets import to_csv
from skill.merchant.teaching import correction_from, export_corrections, teach
from skill.merchant.title_review import tagged_words, titles_to_check
from skill.shop import Shop
from skill.store.corrections import ShopAnswer
from skill.store.entries import Listing
from skill.store.journal import Journal
from skill.titles.spoken import spoken_title

_PAGE = 25


def _product(listing: Listing) -> dict[str, str]:
    product = listing.product
    name = spoken_title(listing) if product.title or product.short_title else product.id
    return {"product": product.id, "title": product.title, "spoken": name}


def _download(content: bytes, name: str, kind: str) -> Response:
    return Response(
        content, mimetype=kind, headers={"Content-Disposition": f"attachment; filename={name}"}
    )


def console(shop: Shop, journal: Journal) -> Blueprint:
    """Make the routes for one shop."""
    routes = Blueprint("console", __name__, url_prefix="/console")
    checks_of = lru_cache(maxsize=1)(titles_to_check)

    def open_questions() -> list[Waiting]:
        return inbox(shop.home.get(), journal.notes(), shop.home.corrections.answer_times())

    @routes.get("")
    def page() -> Response:
        return current_app.send_static_file("console.html")

    @routes.get("/titles")
    def titles() -> dict[str, Any]:
        words, start = (
            request.args.get("search", "").casefold().split(),
            request.args.get("start", 0, int),
        )
        checks = [
            check
            for check in checks_of(shop.home.get())
            if all(word in " ".join(_product_text(check.listing)).casefold() for word in words)
        ]
        rows = [
            _product(c.listing)
            | {"words": tagged_words(c.listing), "alike": c.sounds_like_another, "unsure": c.unsure}
            for c in checks[start : start + _PAGE]
        ]
        return {"total": len(checks), "titles": rows}

    @routes.get("/inbox")
    def waiting() -> list[dict[str, Any]]:
        items = open_questions()
        return [
            _product(i.listing)
            | {"wordings": i.wordings, "unanswered": i.unanswered, "wrong": i.wrong}
            for i in items
        ]

    @routes.get("/inbox.csv")
    def waiting_as_table() -> Response:
        items = open_questions()
        rows = ((i.listing.product.id, i.wordings[0], i.unanswered, i.wrong) for i in items)
        return _download(
            to_csv(("product", "question", "unanswered", "wrong"), rows), "inbox.csv", "text/csv"
        )

    @routes.get("/gaps")
    def product_gaps() -> list[dict[str, Any]]:
        store = shop.home.get()
        return [vars(gap) for gap in gaps(store, store.listing(request.args["product"]))]

    @routes.get("/overview")
    def overview() -> dict[str, Any]:
        return {
            "sources": journal.counts(),
            "notes": Counter(note.kind for note in journal.notes()),
        }

    @routes.get("/corrections.jsonl")
    def corrections() -> Response:
        lines = "".join(f"{line}\n" for line in export_corrections(shop.home))
        return _download(lines.encode(), "corrections.jsonl", "application/jsonl")

    @routes.post("/corrections")
    def correct() -> dict[str, str]:
        correction = correction_from(request.get_json())
        shop.home.get().listing(correction.product)
        teach(shop.home, [correction])
        if isinstance(correction, ShopAnswer):
            return {"spoken": shop.ask(correction.product, correction.question).speech}
        return _product(shop.home.get().listing(correction.product))

    return routes


def _product_text(listing: Listing) -> tuple[str, ...]:
    return listing.product.id, listing.product.title, listing.product.short_title
