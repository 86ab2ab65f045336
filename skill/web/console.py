"""The console's routes."""

from collections import Counter
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import msgspec
from flask import Blueprint, Response, current_app, request

from skill.errors import InputError
from skill.indexing.editing import correct
from skill.merchant.contradictions import contradictions
from skill.merchant.gaps import coverage, gaps
from skill.merchant.inbox import dismiss, inbox
from skill.merchant.spreadsheets import to_csv
from skill.merchant.teaching import (
    correction_from,
    export_corrections,
    replaced_by,
    spoken_answer,
    withdrawal,
)
from skill.merchant.title_review import titles_to_check
from skill.shop import Shop
from skill.store.corrections import ShopAnswer, TitleCorrection
from skill.store.journal import Journal
from skill.web import views

Json = dict[str, Any]
_PAGE = 25


class _Given(msgspec.Struct):
    """The fields of any request but a correction."""

    product: str = ""
    question: str = ""
    wordings: list[str] = []
    search: str = ""
    seen: set[str] = set()
    """A save may change the order, so the page says which products it has."""


def _given() -> _Given:
    try:
        return msgspec.convert(request.get_json(), _Given)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(str(error)) from None


def _given_answer() -> ShopAnswer:
    if not isinstance(given := correction_from(request.get_json()), ShopAnswer):
        raise InputError("question is empty")
    return given


def _download(content: bytes, name: str, kind: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(content, mimetype=kind, headers=headers)


def _add_products(routes: Blueprint, shop: Shop) -> None:
    checks_of, coverage_of = lru_cache(maxsize=1)(titles_to_check), lru_cache(maxsize=1)(coverage)

    @routes.post("/products")
    def products() -> Json:
        given, checks = _given(), checks_of(shop.storage.get())
        rest = [c for c in checks if c.product not in given.seen and c.matches(given.search)]
        return {"products": [*map(views.title, rest[:_PAGE])], "more": len(rest) > _PAGE}

    @routes.get("/product")
    def product() -> Json:
        store = shop.storage.get()
        return views.product_page(store, store.listing(request.args["product"]))

    @routes.get("/gaps")
    def product_gaps() -> list[Json]:
        store = shop.storage.get()
        return [*map(vars, gaps(store, store.listing(request.args["product"])))]

    @routes.get("/coverage")
    def shop_coverage() -> Json:
        return vars(coverage_of(shop.storage.get()))

    @routes.post("/try")
    def try_question() -> Json:
        given = _given()
        return views.trial(shop.ask(given.product, given.question))


def _add_inbox(routes: Blueprint, shop: Shop, journal: Journal) -> None:
    @routes.get("/inbox")
    def waiting() -> list[Json]:
        store = shop.storage.get()
        return [views.waiting(store, item) for item in inbox(store, journal.notes())]

    @routes.get("/inbox.csv")
    def waiting_as_table() -> Response:
        rows = ((i["product"], i["wordings"][0], i["unanswered"], i["wrong"]) for i in waiting())
        header = ("product", "question", "unanswered", "wrong")
        return _download(to_csv(header, rows), "inbox.csv", "text/csv")

    @routes.post("/dismiss")
    def dismiss_item() -> Json:
        given = _given()
        dismiss(shop.storage, given.product, given.wordings)
        return {}

    @routes.get("/overview")
    def overview() -> Json:
        return {"sources": journal.counts(), "notes": Counter(n.kind for n in journal.notes())}


def _add_answers(routes: Blueprint, shop: Shop) -> None:
    @routes.get("/answers")
    def answers() -> Json:
        return views.answers(shop.storage.get())

    @routes.post("/preview")
    def preview() -> Json:
        return {"spoken": spoken_answer(_given_answer())}

    @routes.post("/answers")
    def save_answer() -> Json:
        given, store = _given_answer(), shop.storage.get()
        spoken = spoken_answer(given)
        listing = store.listing(given.product) if given.product else None
        replaced = replaced_by(store.head.overlay, given)
        correct(shop.storage, [*map(withdrawal, replaced), given])
        against = contradictions(store, listing, given) if listing else []
        return {
            "spoken": shop.ask(given.product, given.question).speech if listing else spoken,
            "replaced": [*map(asdict, replaced)],
            "contradictions": [*map(asdict, against)],
        }


def _add_corrections(routes: Blueprint, shop: Shop) -> None:
    @routes.get("/corrections.jsonl")
    def corrections() -> Response:
        lines = "".join(f"{line}\n" for line in export_corrections(shop.storage.get().head.overlay))
        return _download(lines.encode(), "corrections.jsonl", "application/jsonl")

    @routes.post("/corrections")
    def save_corrections() -> Json:
        """Save titles, hidings, withdrawals, and what undoes an answer."""
        given = request.get_json()
        correct(
            shop.storage, [*map(correction_from, given if isinstance(given, list) else [given])]
        )
        return {}

    @routes.post("/reset")
    def reset_title() -> Json:
        correct(shop.storage, [TitleCorrection(_given().product, "", "", "", "")])
        return {}


def console(shop: Shop, journal: Journal) -> Blueprint:
    """Make the routes for one shop."""
    routes = Blueprint("console", __name__, url_prefix="/console")
    routes.add_url_rule("", "page", lambda: current_app.send_static_file("console.html"))
    _add_inbox(routes, shop, journal)
    for add in (_add_products, _add_answers, _add_corrections):
        add(routes, shop)
    return routes
