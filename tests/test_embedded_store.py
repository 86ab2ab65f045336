"""What only a store in a folder does."""

import json
import shutil
from pathlib import Path

import pytest

import skill
from skill.errors import StaleStoreError, StoreError
from skill.indexing.editing import correct
from skill.store.corrections import ShopAnswer
from skill.store.embedded.sources import Folder
from skill.store.embedded.store import LatestStore
from tests.test_store_contract import ASKED, JUG, MUG


def test_a_folder_with_other_files_is_refused(write, tmp_path):
    file = write([MUG])
    with pytest.raises(StoreError, match=f"not a store: it holds {file.name}"):
        skill.build([file], tmp_path)
    assert list(tmp_path.iterdir()) == [file]


def test_a_store_from_other_models_is_indexed_again(shop_of):
    shop = shop_of([MUG], [ASKED])
    before, path = shop.storage.get().records(), shop.storage.folder / "store.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"models": {"encoder": "older"}}))
    with pytest.raises(StaleStoreError):
        LatestStore(Folder(shop.storage.folder)).get()
    assert skill.Shop(shop.storage.folder).storage.get().records() == before


def test_a_store_of_format_1_opens_whole(tmp_path):
    """The fixture's vectors are blank and its fingerprints foreign, so it must be indexed again."""
    shop = skill.Shop(
        shutil.copytree(Path(__file__).parent / "stores" / "format-1", tmp_path / "store")
    )
    mug = shop.storage.get().listing("mug").product
    assert (mug.price, mug.variants[0].title, mug.attributes) == ("9.50", "Blue", {"Lid": "steel"})
    assert shop.ask(*ASKED[:2]).verdict == "no"
    assert shop.search("mug")[0].spoken == "Norvane Mug"
    assert shop.storage.get().head.overlay.answers == (
        ShopAnswer("mug", "Is it tall?", "Yes, very."),
    )
    assert [note.question for note in shop.storage.journal.notes()] == ["is it heavy"]


def test_a_newer_format_is_refused(shop_of):
    path = shop_of([MUG]).storage.folder / "store.json"
    path.write_text(json.dumps({"format": 3}))
    with pytest.raises(StoreError, match="format 3; upgrade"):
        skill.Shop(path.parent)


@pytest.mark.parametrize("pattern", ["*.sqlite", "*.questions.npy"])
@pytest.mark.parametrize("damage", [lambda data: data[:40], lambda data: b"x" * len(data)])
def test_damage_is_named_and_replace_mends_it(shop_of, write, pattern, damage):
    folder = shop_of([MUG], [ASKED]).storage.folder
    for path in folder.glob(pattern):
        data = damage(path.read_bytes())
        path.unlink()
        path.write_bytes(data)
    with pytest.raises(StoreError, match="is damaged"):
        skill.Shop(folder).ask(*ASKED[:2])
    with pytest.raises(StoreError, match="--replace"):
        skill.build([write(JUG)], folder)
    assert shop_of([MUG], [ASKED], replace=True).ask(*ASKED[:2]).verdict == "no"


def test_a_build_needs_no_cache_folder(shop_of, write, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(write("a file, so no folder can be made in it")))
    assert shop_of([MUG], [ASKED]).ask(*ASKED[:2]).verdict == "no"


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_bytes(b"")])
def test_whichever_file_is_lost_the_next_build_refuses_or_keeps_all(
    shop_of, write, tmp_path, spoil
):
    shop, answer = shop_of([MUG], [ASKED], currency="GBP"), ShopAnswer("mug", "Is it tall?", "Yes.")
    correct(shop.storage, [answer])
    kept = []
    for name in sorted(path.name for path in shop.storage.folder.iterdir()):
        folder = shutil.copytree(shop.storage.folder, tmp_path / f"without {name}")
        spoil(folder / name)
        try:
            assert skill.build([write(JUG)], folder).questions == 2
            kept.append(name)
        except StoreError as error:
            assert name in str(error)
            skill.build([write([MUG])], folder, replace=True)
        head = skill.Shop(folder).storage.get().head
        assert (head.settings.currency, head.overlay.answers) == ("GBP", (answer,))
    assert "store.json" in kept


def test_stray_files_block_nothing(place, shop_of):
    place.mkdir()
    for name in ("Thumbs.db", ".DS_Store"):
        (place / name).touch()
    assert shop_of([MUG]).search("mug")


def test_a_full_disk_is_one_line_and_changes_nothing(shop_of, write, monkeypatch):
    shop = shop_of([MUG])

    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("skill.store.embedded.writing.write_category", fail)
    with pytest.raises(StoreError, match=r"^cannot write .*: No space left on device$"):
        skill.build([write(JUG)], shop.storage.folder)
    assert set(shop.storage.get().records().products) == {"mug"}
