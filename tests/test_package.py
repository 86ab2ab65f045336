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

from skill.aws.publishing import publish
from skill.aws.table import TableJournal
from skill.voice.alexa.conversation import SIMULATOR_SKILL_ID
from skill.web.local import local_app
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
    "cart-result": "What else would you like to know",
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
        [SAM, "build"],
        cwd=checkout,
        env=os.environ | {"PYTHON": sys.executable, "SHELFTALK_POSTGRES": "1"},
        check=True,
    )
    return checkout / ".aws-sam" / "build" / "SkillFunction"


@pytest.fixture(scope="module")
def handler(demo):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHELFTALK_STORE", str(demo.storage.folder))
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
    assert sum(path.stat().st_size for path in built.rglob("*") if path.is_file()) < 245_000_000
    assert not any(
        (built / name).exists() for name in ("tests", "training", "flask", "torch", "skill/web")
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


def test_a_console_correction_reaches_the_built_function_and_its_inbox_comes_back(
    built, aws, own_demo
):
    if not RUNTIME_PYTHON:
        pytest.skip("needs Lambda's Python: source .ci/tools")
    console = local_app(own_demo, TableJournal(aws.name)).test_client()
    console.post(
        "/console/answers",
        json={"product": "swift", "question": "Is it loud?", "answer": "No, it purrs."},
    )
    publish(own_demo.storage, aws.address)
    said = [
        "find the swift kettle",
        "is it loud",
        "does it play music",
        "buy it",
        "find the lightest rain jacket under 500 grams",
    ]
    code = f"""
import importlib
from skill.voice.alexa.conversation import Conversation
handler = importlib.import_module("lambda.handler").handler
talk = Conversation(lambda event: handler(event, None), has_screen=True)
print([talk.say(words).speech for words in {said}])
"""
    settings = {"SHELFTALK_STORE": aws.address, "SHELFTALK_TABLE": aws.name, "PYTHONPATH": ""}
    heard = subprocess.check_output(
        [RUNTIME_PYTHON, "-S", "-c", code], cwd=built, env=os.environ | settings, text=True
    )
    assert all(
        words in heard for words in ("The shop says: No, it purrs", "Scan the code", "Drizzle")
    )
    assert [item["wordings"] for item in console.get("/console/inbox").json] == [
        ["does it play music"]
    ]


TRANSLATE = """
import json, sys
from unittest.mock import Mock
from samcli.lib.cfn_language_extensions.api import process_template
from samcli.yamlhelper import parse_yaml_file
from samtranslator.translator.transform import transform
for given in json.loads(sys.argv[1]):
    template = json.loads(json.dumps(parse_yaml_file("template.yaml")))
    template["Resources"]["SkillFunction"]["Properties"]["CodeUri"] = "s3://bucket/same-code"
    if template["Transform"][0] == "AWS::LanguageExtensions":
        template = process_template(template, parameter_values=given)
    resources = transform(template, given, Mock())["Resources"]
    print(*(name for name, one in resources.items() if one["Type"] == "AWS::Lambda::Version"))
"""


@needs_sam
def test_a_deploy_that_changes_only_a_parameter_publishes_a_version():
    usual = {"SkillId": "amzn1.ask.skill.a"}
    changes = [
        {},
        {},
        {"SkillId": "amzn1.ask.skill.b"},
        {"StoreIn": "package"},
        {"SubnetIds": "subnet-1", "SecurityGroupIds": "sg-1"},
    ]
    python = Path(SAM).resolve().with_name("python")
    given = json.dumps([usual | change for change in changes])
    first, same, *others = subprocess.check_output(
        [python, "-c", TRANSLATE, given], cwd=ROOT, text=True
    ).split()
    assert first == same
    assert len({first, *others}) == 4
