import itertools
import json
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

import skill
from skill.demo import demo_store

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

os.environ |= {
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "test",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ENDPOINT_URL": "http://127.0.0.1:9",  # nothing may reach real AWS
    "SAM_CLI_TELEMETRY": "0",
}


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
    return demo_store()


@pytest.fixture(scope="session")
def demo(demo_folder, tmp_path_factory):
    """The demo shop, for tests that do not change it."""
    return skill.Shop(shutil.copytree(demo_folder, tmp_path_factory.mktemp("demo") / "store"))


@pytest.fixture
def own_demo(demo_folder, tmp_path):
    """A copy of the demo shop that a test may change."""
    return skill.Shop(shutil.copytree(demo_folder, tmp_path / "demo"))


@pytest.fixture
def write(tmp_path):
    """Write rows as JSON Lines, or text or bytes as they are, and return the path."""
    numbers = itertools.count()

    def write_file(content, name=None):
        path = tmp_path / (name or f"rows{next(numbers)}.jsonl")
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def shop_of(write, tmp_path):
    """Build a shop from products and (product, question, answer, ...) tuples."""

    def build(products, questions=(), **options):
        rows = [{"product": p, "question": q, "answers": answers} for p, q, *answers in questions]
        skill.build([write(products + rows)], tmp_path / "store", **options)
        return skill.Shop(tmp_path / "store")

    return build
