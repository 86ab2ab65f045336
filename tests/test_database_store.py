"""What only a store in PostgreSQL does."""

import json
import socket
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import skill
from skill.aws import function
from skill.aws.clients import client
from skill.demo import FILES
from skill.errors import ShelftalkError, StoreError
from skill.indexing.editing import correct
from skill.inference.encoder import encode
from skill.store.corrections import ShopAnswer
from skill.store.journal import Note
from skill.voice.alexa.conversation import Conversation
from tests.engines import PASSWORD, pooler

pytest.importorskip("psycopg", reason="needs the postgres extra")
from skill.store.postgres import schema, tables

FOLDS = ("breeze", "does it fold flat")


@pytest.fixture
def database(postgres, demo_database):
    return postgres.new_database(demo_database)


def test_one_more_question_rewrites_nothing_else(postgres, database, write):
    changed = ("questions", "products", "profiles")
    versions = " UNION ALL ".join(f"SELECT '{t}', ctid::text FROM shelftalk.{t}" for t in changed)
    before = set(postgres.execute(database, versions))
    row = {"product": "swift", "question": "Does it play a tune?", "answer": "No."}
    skill.build([write([row])], postgres.address(database))
    written = set(postgres.execute(database, versions)) - before
    assert sorted(table for table, _ in written) == sorted(changed)


def test_a_large_category_is_searched_through_its_own_hnsw_index(postgres, demo, monkeypatch):
    monkeypatch.setattr(tables, "FEWEST_FOR_HNSW", 5)
    name = postgres.new_database()
    postgres.execute(name, f"ALTER DATABASE {name} SET enable_sort = off")
    skill.build(FILES, postgres.address(name))

    def nearest(shop):
        store = shop.storage.get()
        category = store.category("strollers")
        found = category.index.neighbours(store.listing("breeze").row, encode(FOLDS[1]).vector, 10)
        return sorted(category.question(row).text for row in found.rows)

    assert nearest(skill.Shop(postgres.address(name))) == nearest(demo)
    postgres.new_database(name)  # ends its connections, which then report their statistics
    scans = "SELECT sum(idx_scan) FROM pg_stat_user_indexes WHERE indexrelname LIKE 'voting%'"
    assert postgres.execute(name, scans) == [(1,)]


def test_a_crash_in_mid_traffic_loses_no_answer_and_no_note(postgres, database):
    shop, is_back = skill.Shop(postgres.address(database)), threading.Event()

    def shopper(name):
        asked = []
        while not is_back.is_set():
            assert shop.ask(*FOLDS).verdict == "yes"
            asked.append(f"{name} {len(asked)}")
            shop.storage.journal.add(Note("unanswered", "breeze", asked[-1]))
        return asked

    with ThreadPoolExecutor(2) as pool:
        shoppers = pool.map(shopper, "ab")
        for mode in ("fast", "immediate"):
            time.sleep(0.3)
            postgres.control("restart", mode)
        is_back.set()
        asked = {question for questions in shoppers for question in questions}
    assert asked
    assert {note.question for note in shop.storage.journal.notes()} == asked


@pytest.mark.apologises
def test_a_silent_server_gets_the_shopper_an_apology(monkeypatch):
    monkeypatch.setattr(function, "_STORE_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"postgresql://shop@127.0.0.1:{silent.getsockname()[1]}/shop"
        conversation = Conversation(function.Function({"SHELFTALK_STORE": address}), attributes={})
        assert "something went wrong" in conversation.say("find kettles").speech


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://shop:wrong-{password}@127.0.0.1:{port}/postgres",
        "postgresql://shop:{password}@127.0.0.1:{port}/absent",
        "postgresql://shop:{password}@127.0.0.1:{port}/postgres",
        "postgres://shop@127.0.0.1:{port}/postgres?password={password}",
        "postgresql://shop:a@{password}@127.0.0.1:{port}/postgres",
        "postgresql://shop:1/{password}@127.0.0.1:{port}/postgres",
        "postgresql://shop:%zz{password}@127.0.0.1:{port}/postgres",
        "postgresql://shop:{password}/postgres",
        "postgres://shop:a@{password}@127.0.0.1:{port}/postgres",
        "host=127.0.0.1 port={port} password={password}",
        "jdbc:postgresql://127.0.0.1:{port}/postgres?password={password}",
        "postgresql+psycopg://shop:{password}@127.0.0.1:{port}/postgres",
    ],
)
def test_no_error_repeats_the_password(postgres, caplog, address):
    with pytest.raises(ShelftalkError) as raised:
        skill.Shop(address.format(password=PASSWORD, port=postgres.port))
    assert PASSWORD not in "".join(traceback.format_exception(raised.value)) + caplog.text


@pytest.mark.apologises
@pytest.mark.parametrize("form", ["address", "rds"])
def test_the_function_takes_its_connection_from_a_secret(aws, postgres, database, form):
    rds = {"host": "127.0.0.1", "port": postgres.port, "dbname": database, "engine": "postgres"}
    rds |= {"username": "shop", "password": PASSWORD, "sslmode": "disable"}
    secret = postgres.address(database) if form == "address" else json.dumps(rds)
    arn = client("secretsmanager").create_secret(Name=aws.name, SecretString="stale")["ARN"]
    conversation = Conversation(function.Function({"SHELFTALK_STORE": arn}), attributes={})
    assert "something went wrong" in conversation.say("find kettles").speech
    client("secretsmanager").put_secret_value(SecretId=arn, SecretString=secret)
    assert "passed your" in conversation.say("does the breeze stroller play music").speech
    assert len(skill.Shop(postgres.address(database)).storage.journal.notes()) == 1


def test_a_build_migrates_the_schema_and_a_newer_one_is_refused(
    postgres, database, monkeypatch, write
):
    address = postgres.address(database)
    with monkeypatch.context() as patch:
        step = write("ALTER TABLE products ADD colour text", "next.sql")
        patch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, step])
        with pytest.raises(StoreError, match="run `shelftalk build`"):
            skill.Shop(address)
        skill.build([], address)
        assert skill.Shop(address).ask(*FOLDS).verdict == "yes"
    for use in (skill.Shop, lambda at: skill.build([], at)):
        with pytest.raises(StoreError, match="upgrade Shelftalk"):
            use(address)


def test_a_database_of_schema_1_opens_whole_once_a_build_has_indexed_it(postgres):
    """The fixture's vectors are blank and its fingerprints foreign."""
    name = postgres.new_database()
    rows = Path(__file__).parent / "stores" / "schema-1.sql"
    tables = schema.MIGRATIONS[0].read_text()
    postgres.execute(
        name,
        f"CREATE SCHEMA shelftalk; SET search_path = shelftalk, public; {tables} {rows.read_text()}",
    )
    with pytest.raises(StoreError, match="run `shelftalk build`"):
        skill.Shop(postgres.address(name))
    skill.build([], postgres.address(name))
    shop = skill.Shop(postgres.address(name))
    assert (
        shop.storage.get().listing("mug").product.price,
        shop.storage.get().settings.currency,
    ) == (
        "9.50",
        "USD",
    )
    assert [shop.ask("mug", q).verdict for q in ("does it leak", "is it tall")] == ["no", "yes"]
    assert shop.search("mug")[0].spoken == "Norvane Mug"
    assert shop.storage.get().head.overlay.answers == (
        ShopAnswer("mug", "Is it tall?", "Yes, very."),
    )
    assert [note.question for note in shop.storage.journal.notes()] == ["is it heavy"]


def test_all_works_through_a_transaction_pooler_and_leaves_nothing_set(postgres, write):
    rows = [write([{"id": f"p{n}", "title": f"Mug {n}"}]) for n in range(3)]
    with pooler(postgres, postgres.new_database()) as address, ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda file: skill.build([file], address), rows))
        shop = skill.Shop(address)
        correct(shop.storage, [ShopAnswer("p0", "Is it tall?", "Yes, very.")])
        assert set(pool.map(lambda _: shop.ask("p0", "is it tall").verdict, range(12))) == {"yes"}
        assert len(shop.search("mug")) == 3
        assert shop.ask("p1", "is it blue", record=True).verdict == "unknown"
        assert len(shop.storage.journal.notes()) == 1
        left = "SELECT current_setting('jit'), count(*) FROM pg_locks WHERE locktype = 'advisory'"
        with shop.storage.database.session() as connection:
            assert connection.execute(left).fetchall() == [("on", 0)]
