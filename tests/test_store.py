import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import skill
from skill.errors import InputError, StaleStoreError, StoreError
from skill.indexing import categories, listings
from skill.indexing.voters import voter_numbers
from skill.store.corrections import Corrections, ShopAnswer
from skill.store.sources import Folder
from skill.store.store import LatestStore

MUG = {"id": "mug", "title": "Norvane Travel Mug", "category": "mugs"}
ASKED = ("mug", "Does it leak?", "No, never.")
JUG = [
    {"id": "jug", "title": "Milk Jug"},
    {"product": "jug", "question": "Is it big?", "answer": "Yes."},
]


def products(shop):
    return set(shop.store.get().records().products)


def test_a_build_adds_and_an_open_shop_follows(shop_of, write):
    shop = shop_of([MUG], [ASKED])
    skill.build([write(JUG)], shop.folder)
    assert products(shop) == {"mug", "jug"}
    assert shop.ask(*ASKED[:2]).verdict == "no"


def test_only_replace_removes(shop_of, write):
    shop = shop_of([MUG], [ASKED])
    with pytest.raises(InputError, match=r"line 2.*would lose its record"):
        skill.build(
            [write('{"id": "jug"}\n{"id": "mug", "price": "x"}')], shop.folder, replace=True
        )
    assert products(shop) == {"mug"}
    skill.build([write(JUG)], shop.folder, replace=True)
    assert products(shop) == {"jug"}


def test_a_rebuild_reads_only_what_changed(shop_of, write, monkeypatch):
    shop, read, real = shop_of([MUG], [ASKED]), [], categories.read_answer
    monkeypatch.setattr(categories, "read_answer", lambda *pair: read.append(pair) or real(*pair))
    skill.build(
        [write([{"product": "mug", "question": "Is it big?", "answer": "Yes."}])], shop.folder
    )
    assert read == [("Is it big?", "Yes.")]


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError(28, "No space left on device")])
def test_a_stopped_build_leaves_the_old_store_whole_and_can_go_on(
    shop_of, write, monkeypatch, failure
):
    shop, update = shop_of([MUG], [ASKED]), write(JUG)

    def fail(*_):
        raise failure

    with monkeypatch.context() as patch:
        patch.setattr(listings, "write_products", fail)
        with pytest.raises((KeyboardInterrupt, StoreError)):
            skill.build([update], shop.folder, replace=True)
    assert skill.Shop(shop.folder).ask(*ASKED[:2]).verdict == "no"
    monkeypatch.setattr(categories, "read_answer", fail)  # the finished category is not read again
    skill.build([update], shop.folder, replace=True)
    assert products(shop) == {"jug"}


def test_builds_at_once_lose_nothing(shop_of, write):
    shop = shop_of([MUG])
    files = [write([{"id": f"p{n}"}]) for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda file: skill.build([file], shop.folder), files))
    assert products(shop) == {"mug", "p0", "p1", "p2", "p3"}


def test_a_folder_with_other_files_is_refused(write, tmp_path):
    file = write([MUG])
    with pytest.raises(StoreError, match=f"not a store: it holds {file.name}"):
        skill.build([file], tmp_path)
    assert list(tmp_path.iterdir()) == [file]


def test_a_store_from_other_models_is_indexed_again(shop_of):
    shop = shop_of([MUG], [ASKED])
    before, path = shop.store.get().records(), shop.folder / "store.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"models": {"encoder": "older"}}))
    with pytest.raises(StaleStoreError):
        LatestStore(Folder(shop.folder)).get()
    assert skill.Shop(shop.folder).store.get().records() == before


def test_a_store_of_format_1_opens_whole(tmp_path):
    """The fixture's vectors are blank and its fingerprints foreign, so it must be indexed again."""
    shop = skill.Shop(
        shutil.copytree(Path(__file__).parent / "stores" / "format-1", tmp_path / "store")
    )
    mug = shop.store.get().listing("mug").product
    assert (mug.price, mug.variants[0].title, mug.attributes) == ("9.50", "Blue", {"Lid": "steel"})
    assert shop.ask(*ASKED[:2]).verdict == "no"
    assert shop.search("mug")[0].spoken == "Norvane Mug"
    assert Corrections(shop.folder).answers() == [ShopAnswer("mug", "Is it tall?", "Yes, very.")]
    assert [note.question for note in shop.journal.notes()] == ["is it heavy"]


def test_a_newer_format_is_refused(shop_of):
    path = shop_of([MUG]).folder / "store.json"
    path.write_text(json.dumps({"format": 2}))
    with pytest.raises(StoreError, match="format 2; upgrade"):
        skill.Shop(path.parent)


@pytest.mark.parametrize("pattern", ["store.json", "*.sqlite", "*.questions.npy"])
@pytest.mark.parametrize("damage", [lambda data: data[:40], lambda data: b"x" * len(data)])
def test_damage_is_named_and_replace_mends_it(shop_of, write, pattern, damage):
    folder = shop_of([MUG], [ASKED]).folder
    for path in folder.glob(pattern):
        data = damage(path.read_bytes())
        path.unlink()
        path.write_bytes(data)
    with pytest.raises(StoreError, match="is damaged"):
        skill.Shop(folder).ask(*ASKED[:2])
    with pytest.raises(StoreError, match="--replace"):
        skill.build([write(JUG)], folder)
    assert shop_of([MUG], [ASKED], replace=True).ask(*ASKED[:2]).verdict == "no"


def test_listings_with_the_same_questions_are_one_voter():
    pages = ["abc", "abc", "abcd", "axyz", "", ""]
    assert voter_numbers([frozenset(page) for page in pages]).tolist() == [0, 0, 0, 3, 4, 5]
