import sys
from contextlib import contextmanager

import pytest
from benchmarks.workload import write_workload
from support import EXAMPLE, free_port, rules, serving
from test_checks import SHAPES

import kgeval
from kgeval.progress import DISPLAY


@pytest.fixture(scope="module")
def workload(tmp_path_factory):
    folder = write_workload(tmp_path_factory.mktemp("workload"), 60)
    return folder, kgeval.check(folder / "claims", folder, workers=1)


@pytest.mark.parametrize("options", [{"workers": 2}, {"engine": "native"}])
def test_reports_are_byte_identical(workload, options):
    folder, alone = workload
    assert {"confidence_out_of_range", "anchor_missing", "subject_malformed"} < set(rules(alone))
    assert kgeval.check(folder / "claims", folder, **options).to_json() == alone.to_json()


def test_a_suites_asks_and_the_export_in_a_pool(tmp_path):
    for workers in (1, 2):
        kgeval.check(EXAMPLE / "claims", EXAMPLE, workers=workers, export=tmp_path / str(workers), now="2026")
    assert all(
        (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes()
        for name in ("dataset.nq", "checks.jsonl")
    )


def test_both_engines_give_the_same_findings_for_every_shape(grade):
    claims = [each for pair in SHAPES.values() for each in pair]
    assert set(SHAPES) < set(rules(grade(claims, engine="native")))
    assert grade(claims, engine="native") == grade(claims)


def test_dask_survives_the_death_of_a_worker(workload):
    folder, alone = workload
    port, dask = free_port(), [sys.executable, "-m", "distributed.cli"]
    address, ports = f"tcp://127.0.0.1:{port}", [free_port(), free_port()]
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def worker(own):
        return serving(
            [*dask[:2], f"{dask[2]}.dask_worker", address, *quiet, "--no-nanny", "--nthreads", 1, "--worker-port", own],
            own,
        )

    with (
        serving([*dask[:2], f"{dask[2]}.dask_scheduler", *quiet, "--port", port], port),
        worker(ports[0]) as doomed,
        worker(ports[1]),
    ):

        @contextmanager
        def kill_on_first_result(*_):
            yield lambda _: doomed.kill()

        token = DISPLAY.set(kill_on_first_result)
        try:
            assert kgeval.check(folder / "claims", folder, scheduler=address).to_json() == alone.to_json()
        finally:
            DISPLAY.reset(token)
        assert doomed.wait(10) != 0


def test_an_error_in_a_worker_reaches_the_caller_whole(write, tmp_path, capfd):
    asks = [{"id": "Q1", "query": "ASK { ex:a ex:b }"}]
    write("gold.json", {"documents": {f"d{number}": {"asks": asks} for number in range(40)}})
    with pytest.raises(kgeval.KgevalError, match=r"gold\.json: documents\.d0\.asks, Q1: syntax error"):
        kgeval.check(write("d0.json", []), tmp_path, workers=2)
    assert capfd.readouterr().err == ""
