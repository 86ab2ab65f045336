"""The function against moto's server on loopback, with S3 and DynamoDB failing in turn."""

import json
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
from skill.merchant.teaching import teach
from skill.store.corrections import ShopAnswer
from skill.store.embedded.store import LatestStore
from skill.voice.conversation import Conversation

UNANSWERED = "does the breeze stroller play music"


def deployed(aws):
    return Conversation(
        function.Function({"SHELFTALK_STORE": aws.address, "SHELFTALK_TABLE": aws.name}),
        attributes={},
    )


def test_a_published_store_answers_as_the_local_one(aws, demo):
    assert publish(demo.home, aws.address) > 0
    assert publish(demo.home, aws.address) == 0
    local = Conversation(demo.skill.handle, attributes={})
    question = "does the breeze stroller fold with one hand"
    assert deployed(aws).say(question).response == local.say(question).response


def test_notes_expire_and_nothing_of_the_shopper_is_kept_or_logged(aws, demo, capsys, caplog):
    publish(demo.home, aws.address)
    speech = (
        deployed(aws).say(f"{UNANSWERED} call five five five two one two zero one four two").speech
    )
    assert "passed your question on" in speech
    (item,) = client("dynamodb").scan(TableName=aws.name)["Items"]
    assert set(item) == {"id", "kind", "product", "question", "time", "expires"}
    assert int(item["expires"]["N"]) - int(item["time"]["N"]) == 90 * 86_400
    assert [note.question for note in TableJournal(aws.name).notes()] == [
        "does it play music call …"
    ]
    logged = capsys.readouterr().out
    assert json.loads(logged)["Abstentions"] == 1
    assert not any(word in logged + caplog.text for word in ("music", "simulator"))


def test_a_running_function_sees_a_whole_new_version_or_the_old_one(aws, own_demo, write):
    publish(own_demo.home, aws.address)
    running = LatestStore(Bucket(aws.address, refresh_seconds=0))
    running.get()
    skill.build([write([{"id": "mug", "title": "Travel Mug"}])], own_demo.home.folder)
    aws.deny = lambda environ: (
        environ["REQUEST_METHOD"] == "PUT" and environ["PATH_INFO"].endswith(".json")
    )
    with pytest.raises(StoreError, match="cannot publish"):
        publish(own_demo.home, aws.address)
    assert running.get().products.get("mug") is None
    aws.deny = lambda _: False
    publish(own_demo.home, aws.address)
    assert any(running.get().products.get("mug") or time.sleep(0.1) for _ in range(100))
    aws.deny = lambda _: True
    assert running.get().products.get("mug")


def test_a_changed_file_fails_its_checksum(aws, demo):
    publish(demo.home, aws.address)
    manifest = demo.home.get().manifest
    size, mark = manifest.files[manifest.categories["kettles"] + ".questions.npy"]
    client("s3").put_object(Bucket=aws.name, Key=f"store/files/{mark}", Body=b"x" * size)
    store = LatestStore(Bucket(aws.address)).get()
    assert store.category("strollers").question(0).text
    with pytest.raises(StoreError, match="checksum"):
        store.category("kettles")


def test_categories_make_room_for_each_other(aws, demo):
    publish(demo.home, aws.address)
    manifest = demo.home.get().manifest
    sizes = {
        p: sum(manifest.files[n][0] for n in manifest.files_of(p))
        for p in (manifest.catalog, *manifest.categories.values())
    }
    budget = sizes.pop(manifest.catalog) + max(sizes.values())
    bucket = Bucket(aws.address, disk_bytes=budget)
    store = LatestStore(bucket).get()
    root = bucket.fetch(store.manifest, manifest.catalog).parent
    for name in [*manifest.categories] * 2:
        assert store.category(name).question(0).text
        assert sum(path.stat().st_size for path in root.rglob("*.*")) <= budget


@pytest.mark.parametrize("fault", ["hang", "deny"])
def test_without_s3_the_shopper_gets_an_apology_and_then_service(
    aws, demo, monkeypatch, capsys, fault
):
    publish(demo.home, aws.address)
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
    publish(demo.home, aws.address)
    setattr(aws, fault, lambda environ: "HTTP_X_AMZ_TARGET" in environ)
    speech = deployed(aws).say(UNANSWERED).speech
    assert "I don't know" in speech
    assert "passed" not in speech


def test_the_function_needs_a_store():
    with pytest.raises(InputError, match="SHELFTALK_STORE"):
        function.Function({})


def test_a_build_reads_and_writes_s3_and_keeps_what_was_published(aws, own_demo, write):
    teach(own_demo.home, [ShopAnswer("swift", "Is it loud?", "No, it is quiet.")])
    publish(own_demo.home, aws.address)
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
        publish(demo.home, aws.address)
    assert LatestStore(Bucket(aws.address)).get().products.get("swift")


def test_either_store_can_be_published(aws, any_demo, demo):
    publish(any_demo.home, aws.address)
    published, records = LatestStore(Bucket(aws.address)).get().records(), demo.home.get().records()
    assert published == records
