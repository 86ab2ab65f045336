"""What only a store in a folder does."""

import json
import shutil
from pathlib import Path

import pytest

import skill
from skill.errors import StaleStoreError, StoreError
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
    before, path = shop.home.get().records(), shop.home.folder / "store.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"models": {"encoder": "older"}}))
    with pytest.raises(StaleStoreError):
        LatestStore(Folder(shop.home.folder)).get()
    assert skill.Shop(shop.home.folder).home.get().records() == before


def test_a_store_of_format_1_opens_whole(tmp_path):
    """The fixture's vectors are blank and its fingerprints foreign, so it must be indexed again."""
    shop = skill.Shop(
        shutil.copytree(Path(__file__).parent / "stores" / "format-1", tmp_path / "store")
    )
    mug = shop.home.get().listing("mug").product
    assert (mug.price, mug.variants[0].title, mug.attributes) == ("9.50", "Blue", {"Lid": "steel"})
    assert shop.ask(*ASKED[:2]).verdict == "no"
    assert shop.search("mug")[0].spoken == "Norvane Mug"
    assert shop.home.corrections.answers() == [ShopAnswer("mug", "Is it tall?", "Yes, very.")]
    assert [note.question for note in shop.home.journal.notes()] == ["is it heavy"]


def test_a_newer_format_is_refused(shop_of):
    path = shop_of([MUG]).home.folder / "store.json"
    path.write_text(json.dumps({"format": 2}))
    with pytest.raises(StoreError, match="format 2; upgrade"):
        skill.Shop(path.parent)


@pytest.mark.parametrize("pattern", ["store.json", "*.sqlite", "*.questions.npy"])
@pytest.mark.parametrize("damage", [lambda data: data[:40], lambda data: b"x" * len(data)])
def test_damage_is_named_and_replace_mends_it(shop_of, write, pattern, damage):
    folder = shop_of([MUG], [ASKED]).home.folder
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
