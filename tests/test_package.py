"""The event files, against the handler, the built package under AWS's emulator, and SAM."""

import importlib
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import requests
from requests.adapters import HTTPAdapter, Retry

from skill.voice.conversation import SIMULATOR_SKILL_ID
from tests.alexa_rules import assert_valid
from tests.servers import free_port

ROOT = Path(__file__).parents[1]
SAM = shutil.which("sam")
RUNTIME_PYTHON = os.environ.get("RUNTIME_PYTHON")
EVENTS = {
    "launch": "Welcome to Shelf Talk",
    "search": "First, ",
    "own-answer": "Yes, according to three owners",
    "vote": "similar products",
    "cart-result": "in your Amazon cart",
    "session-end": "",
}
needs_sam = pytest.mark.skipif(not SAM, reason="needs the SAM CLI: source .ci/tools")


def event_path(name):
    return ROOT / "tests" / "events" / f"{name}.json"


@pytest.fixture(scope="module")
def built(demo_folder, tmp_path_factory):
    """Run `sam build` on a copy of the checkout, with the demo store bundled."""
    if not SAM:
        pytest.skip("needs the SAM CLI: source .ci/tools")
    checkout = tmp_path_factory.mktemp("sam") / "checkout"
    shutil.copytree(
        ROOT, checkout, ignore=shutil.ignore_patterns(".*", "checkpoints", "*.egg-info")
    )
    shutil.copytree(demo_folder, checkout / "store", dirs_exist_ok=True)
    subprocess.run(
        [SAM, "build"], cwd=checkout, env=os.environ | {"PYTHON": sys.executable}, check=True
    )
    return checkout / ".aws-sam" / "build" / "SkillFunction"


@pytest.fixture(scope="module")
def handler(demo):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHELFTALK_STORE", str(demo.home.folder))
        patch.setenv("SHELFTALK_SKILL_ID", SIMULATOR_SKILL_ID)
        module = importlib.import_module("lambda.handler")
    return lambda name: module.handler(json.loads(event_path(name).read_text()), None)


@pytest.fixture(scope="module")
def emulator(built):
    if not RUNTIME_PYTHON:
        pytest.skip("needs Lambda's Python: source .ci/tools")
    program = next(Path(SAM).resolve().parents[1].rglob("aws-lambda-rie-x86_64"))
    program.chmod(0o755)
    front, back = (f"127.0.0.1:{free_port()}" for _ in range(2))
    addresses = ["--runtime-interface-emulator-address", front, "--runtime-api-address", back]
    # With a table named, the function loads the pruned boto3 as well.
    settings = {
        "SHELFTALK_STORE": "store",
        "SHELFTALK_SKILL_ID": SIMULATOR_SKILL_ID,
        "SHELFTALK_TABLE": "absent",
    }
    command = [program, *addresses, RUNTIME_PYTHON, "-m", "awslambdaric", "lambda/handler.handler"]
    process = subprocess.Popen(
        command, cwd=built, env=os.environ | settings, start_new_session=True
    )
    with requests.Session() as session:
        session.mount("http://", HTTPAdapter(max_retries=Retry(connect=8, backoff_factor=0.1)))
        url = f"http://{front}/2015-03-31/functions/function/invocations"
        yield lambda name: session.post(url, data=event_path(name).read_bytes(), timeout=60).json()
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()


@pytest.fixture(scope="module")
def sam_local(request):
    if (
        not shutil.which("docker")
        or subprocess.run(["docker", "info"], capture_output=True).returncode
    ):
        pytest.skip("`sam local invoke` needs a Docker engine")
    checkout = request.getfixturevalue("built").parents[2]
    command = [
        SAM,
        "local",
        "invoke",
        "--parameter-overrides",
        f"SkillId={SIMULATOR_SKILL_ID} StoreIn=package",
    ]
    return lambda name: json.loads(
        subprocess.check_output([*command, "-e", event_path(name)], cwd=checkout).splitlines()[-1]
    )


@pytest.mark.parametrize("name", EVENTS)
@pytest.mark.parametrize("runner", ["handler", "emulator", "sam_local"])
def test_event(request, runner, name):
    speech = assert_valid(request.getfixturevalue(runner)(name))
    assert EVENTS[name] in speech
    assert bool(speech) == bool(EVENTS[name])


def test_the_package_is_small_and_holds_only_what_serving_needs(built):
    assert sum(path.stat().st_size for path in built.rglob("*")) < 220_000_000
    assert not any(
        (built / name).exists()
        for name in ("tests", "training", "flask", "torch", "models/reader.onnx")
    )


def test_the_pruned_package_can_reach_s3_dynamodb_and_a_database(built, postgres, demo_database):
    if not RUNTIME_PYTHON:
        pytest.skip("needs Lambda's Python: source .ci/tools")
    code = f"""
import skill.aws.bucket as b, skill.aws.function as f
[b.client(service) for service in ("s3", "dynamodb", "secretsmanager")]
function = f.Function({{"SHELFTALK_STORE": "{postgres.address(demo_database)}"}})
print(function({json.loads(event_path("search").read_text())}))
"""
    assert b"First, " in subprocess.check_output([RUNTIME_PYTHON, "-S", "-c", code], cwd=built)


@needs_sam
def test_the_template_passes_the_linter():
    subprocess.run([SAM, "validate", "--lint"], cwd=ROOT, check=True)
