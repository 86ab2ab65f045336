"""The function against moto's server on loopback, with S3 and DynamoDB failing in turn."""

import json
import signal
import subprocess
import sys
import time

import pytest

import skill
from skill.aws import function
from skill.aws.bucket import Bucket
from skill.aws.clients import client
from skill.aws.publishing import publish
from skill.aws.table import TableJournal
from skill.aws.working_copy import working_copy
from skill.errors import InputError, StoreError
from skill.indexing.editing import correct
from skill.store.corrections import ShopAnswer
from skill.store.embedded.store import LatestStore
from skill.voice.alexa.conversation import Conversation

UNANSWERED = "does the breeze stroller play music"


def deployed(aws):
    return Conversation(
        function.Function({"SHELFTALK_STORE": aws.address, "SHELFTALK_TABLE": aws.name}),
        attributes={},
    )


def test_a_published_store_answers_as_the_local_one(aws, demo):
    assert publish(demo.storage, aws.address) > 0
    assert publish(demo.storage, aws.address) == 0
    local = Conversation(demo.skill.handle, attributes={})
    question = "does the breeze stroller fold with one hand"
    assert deployed(aws).say(question).response == local.say(question).response


def test_notes_expire_and_nothing_of_the_shopper_is_kept_or_logged(aws, demo, capsys, caplog):
    publish(demo.storage, aws.address)
    speech = (
        deployed(aws).say(f"{UNANSWERED} call five five five two one two zero one four two").speech
    )
    assert "passed your question on" in speech
    (item,) = client("dynamodb").scan(TableName=aws.name)["Items"]
    assert set(item) == {
        "id",
        "kind",
        "product",
        "question",
        "reply",
        "evidence",
        "time",
        "expires",
    }
    assert int(item["expires"]["N"]) - int(item["time"]["N"]) == 90 * 86_400
    assert [note.question for note in TableJournal(aws.name).notes()] == [
        "does it play music call …"
    ]
    logged = capsys.readouterr().out
    assert json.loads(logged)["Abstentions"] == 1
    assert not any(word in logged + caplog.text for word in ("music", "simulator"))


def test_a_running_function_sees_a_whole_new_version_or_the_old_one(aws, own_demo, write):
    publish(own_demo.storage, aws.address)
    running = LatestStore(Bucket(aws.address, refresh_seconds=0))
    running.get()
    skill.build([write([{"id": "mug", "title": "Travel Mug"}])], own_demo.storage.folder)
    aws.deny = lambda environ: (
        environ["REQUEST_METHOD"] == "PUT" and environ["PATH_INFO"].endswith(".json")
    )
    with pytest.raises(StoreError, match="cannot publish"):
        publish(own_demo.storage, aws.address)
    assert running.get().products.get("mug") is None
    aws.deny = lambda _: False
    publish(own_demo.storage, aws.address)
    assert any(running.get().products.get("mug") or time.sleep(0.1) for _ in range(100))
    aws.deny = lambda _: True
    assert running.get().products.get("mug")


def test_a_changed_file_fails_its_checksum(aws, demo):
    publish(demo.storage, aws.address)
    manifest = demo.storage.get().manifest
    size, mark = manifest.files[manifest.categories["kettles"] + ".questions.npy"]
    client("s3").put_object(Bucket=aws.name, Key=f"store/files/{mark}", Body=b"x" * size)
    store = LatestStore(Bucket(aws.address)).get()
    assert store.category("strollers").question(0).text
    with pytest.raises(StoreError, match="checksum"):
        store.category("kettles")


def test_categories_make_room_for_each_other(aws, demo):
    publish(demo.storage, aws.address)
    manifest = demo.storage.get().manifest
    sizes = {
        p: sum(manifest.files[n][0] for n in manifest.files_of(p))
        for p in (manifest.catalog, *manifest.categories.values())
    }
    budget = sizes.pop(manifest.catalog) + max(sizes.values())
    bucket = Bucket(aws.address, disk_bytes=budget)
    store = LatestStore(bucket).get()
    root = bucket.fetch(store.manifest, manifest.catalog).parent
    for name in [*manifest.categories] * 2:
        assert store.category(name).passages(0, [0])[0].text
        assert sum(path.stat().st_size for path in root.rglob("*.*")) <= budget


@pytest.mark.apologises
@pytest.mark.parametrize("fault", ["hang", "deny"])
def test_without_s3_the_shopper_gets_an_apology_and_then_service(
    aws, demo, monkeypatch, capsys, fault
):
    publish(demo.storage, aws.address)
    conversation = deployed(aws)
    setattr(aws, fault, lambda _: True)
    with monkeypatch.context() as patch:
        patch.setattr(function, "_STORE_SECONDS", 0.2)
        assert "something went wrong" in conversation.say("find kettles").speech
    assert json.loads(capsys.readouterr().out)["Failures"] == 1
    setattr(aws, fault, lambda _: False)
    aws.release()
    assert "First, " in conversation.say("find kettles").speech


@pytest.mark.parametrize("fault", ["hang", "deny"])
def test_without_dynamodb_the_answer_comes_and_claims_no_note(aws, demo, fault):
    publish(demo.storage, aws.address)
    setattr(aws, fault, lambda environ: "HTTP_X_AMZ_TARGET" in environ)
    speech = deployed(aws).say(UNANSWERED).speech
    assert "I don't know" in speech
    assert "passed" not in speech


def test_the_function_needs_a_store():
    with pytest.raises(InputError, match="SHELFTALK_STORE"):
        function.Function({})


def test_a_build_reads_and_writes_s3_and_keeps_what_was_published(aws, own_demo, write):
    correct(own_demo.storage, [ShopAnswer("swift", "Is it loud?", "No, it is quiet.")])
    publish(own_demo.storage, aws.address)
    rows = write([{"id": "mug", "title": "Travel Mug"}])
    client("s3").upload_file(str(rows), aws.name, "in/rows.jsonl")
    skill.build([f"s3://{aws.name}/in/rows.jsonl"], aws.address)
    assert "Travel Mug" in deployed(aws).say("find a travel mug").speech
    assert "The shop says" in deployed(aws).say("is the swift kettle loud").speech
    with pytest.raises(StoreError, match=r"cannot read s3://.*absent"):
        skill.build([f"s3://{aws.name}/absent.csv"], aws.address)


def test_a_build_whose_upload_failed_resumes(aws, write, monkeypatch):
    rows = write([{"product": "mug", "question": "Is it big?", "answer": "Yes."}])
    aws.deny = lambda environ: environ["REQUEST_METHOD"] == "PUT"
    with pytest.raises(StoreError, match="cannot publish"):
        skill.build([rows], aws.address)
    aws.deny = lambda _: False
    monkeypatch.setattr("skill.indexing.jobs.read_question", None)
    assert skill.build([rows], aws.address).questions == 1


def test_a_build_into_s3_never_overwrites_one_that_finished_meanwhile(aws, demo, write):
    skill.build([write([{"id": "mug"}])], aws.address)
    with (
        pytest.raises(StoreError, match="cannot publish"),
        working_copy(aws.address, progress=False),
    ):
        publish(demo.storage, aws.address)
    assert LatestStore(Bucket(aws.address)).get().products.get("swift")


def test_either_store_can_be_published(aws, any_demo, demo):
    publish(any_demo.storage, aws.address)
    published, records = (
        LatestStore(Bucket(aws.address)).get().records(),
        demo.storage.get().records(),
    )
    assert published == records


@pytest.mark.apologises
def test_an_unpublished_store_is_logged_as_that(aws, caplog):
    assert "something went wrong" in deployed(aws).say("find kettles").speech
    assert "no store is published" in caplog.text


def test_a_download_goes_on_from_where_it_broke(aws, demo):
    publish(demo.storage, aws.address)
    aws.cut_after = 100_000
    store = LatestStore(Bucket(aws.address)).get()
    assert max(size for size, _ in store.manifest.files.values()) > aws.cut_after
    assert store.products.get("swift")


PRICE_SERVER = """
import sys
from skill.aws.bucket import Bucket
from skill.errors import StoreError
from skill.store.embedded.store import LatestStore
bucket = Bucket(sys.argv[1], refresh_seconds=0, stale_seconds=3)
store = LatestStore(bucket)
for _ in sys.stdin:
    bucket.allow(20)
    try:
        print(store.get().listing("swift").product.price, flush=True)
    except StoreError:
        print("apology", flush=True)
"""


def test_a_function_that_is_frozen_between_requests_never_says_a_long_outdated_price(
    aws, own_demo, write
):
    def reprice(price):
        skill.build([write([{"id": "swift", "price": price}])], own_demo.storage.folder)
        publish(own_demo.storage, aws.address)

    def request():
        process.send_signal(signal.SIGCONT)
        print(file=process.stdin, flush=True)
        said = process.stdout.readline().strip()
        process.send_signal(signal.SIGSTOP)
        return said

    reprice(1)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", PRICE_SERVER, aws.address], **pipes) as process:
        try:
            assert request() == "1.00"
            reprice(2)
            aws.hang = lambda environ: (
                environ["REQUEST_METHOD"] == "GET"
                and "/files/" in environ["PATH_INFO"]
                and time.sleep(1)
            )
            assert request() in ("1.00", "2.00")  # frozen in mid-download, if it did not wait
            reprice(3)
            time.sleep(3)
            assert request() == "3.00"
            aws.deny = lambda _: True
            time.sleep(3.1)
            assert request() == "apology"
        finally:
            process.kill()
