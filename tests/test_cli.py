import json
import subprocess
import sys
import zipfile
from pathlib import Path
from shutil import copytree, ignore_patterns

import pytest
from click.testing import CliRunner

from skill.cli import main

pytestmark = pytest.mark.usefixtures("demo_folder")


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, [*map(str, arguments)], input=stdin, catch_exceptions=False)


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_ask_prints_the_fixed_shape():
    (answer,) = rows(run("ask", "--product", "breeze", "does it fold flat", "--json"))
    assert set(answer) == {"verdict", "source", "p_yes", "sensitive", "speech", "evidence"}
    assert set(answer["evidence"][0]) == {
        "text",
        "spoken",
        "question",
        "product",
        "stance",
        "count",
    }
    assert run("ask", "--product", "breeze", "does it fold flat").stdout == answer["speech"] + "\n"


def test_a_bad_batch_line_gets_an_error_in_its_place():
    good = json.dumps({"product": "breeze", "question": "does it fold flat"})
    result = run(
        "ask", "--batch", stdin=f'{good}\nnope\n{{"product": "x", "question": "why"}}\n[]\n{good}\n'
    )
    assert ["error" in row for row in rows(result)] == [False, True, True, True, False]
    assert rows(result)[0] == rows(result)[4]
    assert result.exit_code == 1


def test_title_gives_one_line_for_each():
    shorts = rows(run("title", "--json", stdin="Norvane Electric Kettle, 1.7 L\n\n???\n"))
    assert [short["spoken"] for short in shorts] == [
        "Norvane Electric Kettle",
        *["unnamed product"] * 2,
    ]


def test_search_consolidate_and_chat():
    assert set(rows(run("search", "kettles", "--json"))[0]) == {"id", "title", "spoken"}
    asked = {"question": "Is it loud?", "answers": ["Yes, very loud.", "Sorry, it was a gift."]}
    assert rows(run("consolidate", stdin=json.dumps(asked))) == [
        {"groups": [[0]], "unhelpful": [1]}
    ]
    turns = rows(run("chat", "--json", stdin="help\nstop\n"))
    assert [turn["request"]["request"]["type"] for turn in turns] == [
        "LaunchRequest",
        *["IntentRequest"] * 2,
    ]
    assert turns[-1]["speech"] == "Goodbye."


def test_build_reports_and_lists_skipped_rows(write, tmp_path):
    file = write("id,title,price,Colour\na,Mug,5,red\n=1+1,Jug,free,blue\n,,7,green\n", "p.csv")
    result = run("build", file, "--store", tmp_path / "s", "--skipped", tmp_path / "skipped.csv")
    assert f"Left out a cell of {file}, line 3: price 'free' is not a price" in result.stderr
    assert f"Skipped {file}, line 4: id is empty" in result.stderr
    assert "Read 3 rows; skipped 1." in result.stdout
    assert "Colour" in result.stdout
    assert "Jug" in (tmp_path / "skipped.csv").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ask", "--product", "nope", "is it big"], "unknown product 'nope'"),
        (["ask", "--product", "breeze", "  "], "the question is empty"),
        (["ask", "--product", "breeze", "why " * 999], "longer than 2000"),
        (["ask", "is it big"], "give --product"),
        (["search", "--store", "absent", "mug"], "no store at absent"),
        (["build", "absent.csv", "--store", "s"], "absent.csv: cannot be read"),
        (["publish", "bucket", "--store", "absent"], "no store at absent"),
    ],
)
def test_errors_are_one_line(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(*arguments)
    (line,) = result.stderr.splitlines()
    assert cause in line
    assert (result.exit_code, result.stdout) == (1, "")


def test_a_wheel_holds_all_that_the_commands_need(tmp_path):
    root = Path(__file__).parents[1]
    source = copytree(
        root, tmp_path / "source", ignore=ignore_patterns(".*", "checkpoints", "*.egg-info")
    )
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, source],
        check=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        wanted = {
            p.relative_to(root).as_posix()
            for p in (root / "skill").rglob("*.*")
            if p.suffix != ".pyc"
        }
        assert wanted <= set(wheel.namelist())
    code = "import skill.cli, skill.inference.files as f; print(f.MODELS); skill.cli.main(['search', 'kettle'])"
    done = subprocess.run(
        [sys.executable, "-c", code],
        cwd=tmp_path / "site",
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.startswith(str(tmp_path / "site" / "skill" / "models"))
    assert "Kettle" in done.stdout
