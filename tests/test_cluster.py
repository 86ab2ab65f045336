"""Builds and title tables, locally and on a Dask scheduler with two worker processes."""

import csv

import pyarrow
import pytest
from click.testing import CliRunner
from pyarrow import parquet

import skill
from skill.aws.clients import client
from skill.cli import main
from skill.demo import FILES
from skill.errors import InputError
from skill.indexing import jobs, workers
from tests.engines import Cluster
from tests.servers import free_port

TITLES = [f"Norvane {size} Litre Electric Kettle, Steel" for size in range(70)]


def title(*arguments):
    return CliRunner().invoke(main, ["title", *map(str, arguments)])


def test_a_worker_killed_in_mid_build_loses_nothing(cluster, demo, any_place, monkeypatch):
    real = workers.in_parallel

    def with_a_death(pool, work):
        for number, result in enumerate(real(pool, work)):
            if number == 40:
                cluster.kill_a_worker()
            yield result

    cluster.fill()
    monkeypatch.setattr(workers, "in_parallel", with_a_death)
    here, read = [], jobs.read_question
    monkeypatch.setattr(jobs, "read_question", lambda q, a: here.append(q) or read(q, a))
    skill.build(FILES, any_place, scheduler=cluster.address)
    # The client reads only the few shop-wide answers.
    assert {*here} == {question.text for question in demo.storage.get().head.overlay.shop_wide}
    built, local = skill.Shop(any_place), demo
    assert built.storage.get().records() == local.storage.get().records()
    for question in list(local.storage.get().questions())[::12]:
        got, wanted = (shop.ask(question.product, question.text) for shop in (built, local))
        assert (got.verdict, got.evidence) == (wanted.verdict, wanted.evidence)


def test_a_worker_with_other_models_is_refused(cluster, write, place, monkeypatch):
    monkeypatch.setattr(workers, "current_models", lambda: {"encoder": "newer"})
    with pytest.raises(InputError, match="a worker has other models"):
        skill.build([write([{"id": "mug", "title": "Mug"}])], place, scheduler=cluster.address)


def test_a_cluster_with_no_workers_fails_the_build(write, place, tmp_path, monkeypatch):
    with Cluster(tmp_path, workers=0) as empty:
        for limit in ("_RECOUNT_SECONDS", "_WORKER_SECONDS"):
            monkeypatch.setattr(f"skill.indexing.cluster.{limit}", 0.2)
        with pytest.raises(InputError, match="run the command again to resume"):
            skill.build([write([{"id": "mug"}])], place, scheduler=empty.address)


def test_an_absent_scheduler_is_named(write, place, monkeypatch):
    pytest.importorskip("distributed", reason="needs the dask extra")
    monkeypatch.setattr("skill.indexing.cluster._CONNECT_SECONDS", 0.2)
    with pytest.raises(InputError, match="cannot reach a Dask scheduler"):
        skill.build([write([{"id": "mug"}])], place, scheduler=f"tcp://127.0.0.1:{free_port()}")


def test_titles_go_from_parquet_in_s3_to_parquet_in_s3(cluster, aws, tmp_path):
    file = tmp_path / "table.parquet"
    parquet.write_table(pyarrow.table({"ID": range(71), "Name": [*TITLES, None]}), file)
    client("s3").upload_file(str(file), aws.name, "in.parquet")
    places = ("--input", f"s3://{aws.name}/in.parquet", "--output", f"s3://{aws.name}/out.parquet")
    assert title(*places, "--column", "name", "--scheduler", cluster.address).exit_code == 0
    client("s3").download_file(aws.name, "out.parquet", str(file))
    *rows, blank = parquet.read_table(file).to_pylist()
    assert rows == [
        {"id": str(n), "title": t, **vars(skill.shorten(t))} for n, t in enumerate(TITLES)
    ]
    assert blank["spoken"] == ""
    assert "exists" in title(*places).output


def test_a_stopped_table_resumes_and_its_cells_stay_text(write, tmp_path, monkeypatch):
    source, output = (
        write(";\n".join(["title", *TITLES, "=1+1 Mug"]), "in.csv"),
        tmp_path / "out.csv",
    )
    with monkeypatch.context() as patch:
        patch.setattr("skill.title_table._write_csv", lambda *_: 1 / 0)
        assert title("--input", source, "--output", output).exit_code == 1
    assert not output.exists()
    monkeypatch.setattr(jobs, "shorten", None)
    assert title("--input", source, "--output", output).exit_code == 0
    with output.open(encoding="utf-8-sig") as file:
        assert [row["title"] for row in csv.DictReader(file)] == [*TITLES, "'=1+1 Mug"]


def test_a_table_without_titles_is_named(write, tmp_path):
    result = title(
        "--input", write("sku,label\n1,Mug\n", "in.csv"), "--output", tmp_path / "out.csv"
    )
    assert "no 'title' column; name one with --column" in result.output
