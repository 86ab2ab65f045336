import itertools
import json
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

import skill
from skill.demo import FILES, demo_store
from tests.engines import Cluster, Postgres

pytest_plugins = ["tests.cloud"]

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


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def _no_apology(request, caplog):
    yield
    logged = [record.getMessage() for record in caplog.get_records("call")]
    if not request.node.get_closest_marker("apologises"):
        assert not [message for message in logged if message.startswith("A request failed")]


@pytest.fixture(scope="session")
def demo_folder():
    return demo_store()


@pytest.fixture(scope="session")
def demo(demo_folder, tmp_path_factory):
    """The demo shop, for tests that do not change it."""
    return skill.Shop(shutil.copytree(demo_folder, tmp_path_factory.mktemp("demo") / "store"))


@pytest.fixture
def own_demo(demo_folder, tmp_path):
    """A copy of the demo shop that a test may change."""
    return skill.Shop(shutil.copytree(demo_folder, tmp_path / "demo"))


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def demo_database(postgres, demo):
    """The name of a database that holds the demo shop, for tests to copy."""
    name = postgres.new_database()
    skill.build(FILES, postgres.address(name), **vars(demo.storage.get().settings))
    return name


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("dask")) as running:
        yield running


@pytest.fixture(params=["folder", "database"])
def any_place(request, tmp_path):
    """An empty place for a store, in each engine."""
    if request.param == "folder":
        return tmp_path / "store"
    postgres = request.getfixturevalue("postgres")
    return postgres.address(postgres.new_database())


@pytest.fixture(params=["folder", "database"])
def any_demo_place(request, demo_folder, tmp_path):
    """A copy of the demo shop's store, in each engine."""
    if request.param == "folder":
        return shutil.copytree(demo_folder, tmp_path / "demo")
    postgres = request.getfixturevalue("postgres")
    return postgres.address(postgres.new_database(request.getfixturevalue("demo_database")))


@pytest.fixture
def any_demo(any_demo_place):
    return skill.Shop(any_demo_place)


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
def place(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def shop_of(write, place):
    """Build a shop from products and (product, question, answer, ...) tuples."""

    def build(products, questions=(), **options):
        rows = [{"product": p, "question": q, "answers": answers} for p, q, *answers in questions]
        skill.build([write(products + rows)], place, **options)
        return skill.Shop(place)

    return build
