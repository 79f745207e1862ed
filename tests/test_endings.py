"""A full disk, a closed pipe and Ctrl-C: a message, an exit code, nothing half written and nothing lost."""

import os
import resource
import signal
import subprocess
import sys
import time

import pexpect
import psutil
import pytest
from benchmarks.workload import write_workload
from click.testing import CliRunner
from contest_support import eventually
from support import ENDLESS, EXAMPLE, ROOT

import kgeval
from kgeval.cli.main import main
from kgeval.io.processes import split_command

KGEVAL = [sys.executable, "-m", "kgeval"]
CHECK = ["check", EXAMPLE / "claims", "--gold", EXAMPLE]


def run(*arguments, room=resource.RLIM_INFINITY, stdout=subprocess.PIPE):
    """`room` is the size at which a file can grow no further."""

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(
        [*KGEVAL, *arguments], stdout=stdout, stderr=subprocess.PIPE, text=True, preexec_fn=limit, env=environment
    )
    assert "Traceback" not in done.stderr and "Exception ignored" not in done.stderr
    return done


@pytest.fixture(scope="module")
def workload(tmp_path_factory):
    return write_workload(tmp_path_factory.mktemp("workload"), 400)


def test_a_full_disk_keeps_the_earlier_report(tmp_path):
    (tmp_path / "report.json").write_text("earlier")
    done = run(*CHECK, "--format", "json", "-o", tmp_path / "report.json", room=1000)
    assert (done.returncode, "report.json: can't be written" in done.stderr) == (2, True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"report.json": "earlier"}


def test_a_full_disk_replaces_neither_file_of_an_export(tmp_path):
    kgeval.check(EXAMPLE / "claims", EXAMPLE, export=tmp_path, only="kiln")
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert run(*CHECK, "--export", tmp_path, room=len(before["dataset.nq"])).returncode == 2
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("room", [1000, 200_000])
def test_a_full_disk_loses_nothing_stored(tmp_path, workload, room):
    store = tmp_path / "kg"
    kgeval.load(EXAMPLE / "claims", store)
    kgeval.export(store, tmp_path / "before.nq")
    done = run("load", workload / "claims", "--store", store, room=room)
    assert (done.returncode, str(store) in done.stderr) == (2, True)
    assert not list(store.rglob("bulk-*"))
    assert kgeval.load(tmp_path / "before.nq", store).unchanged == 23
    assert not kgeval.query("ASK { ?claim prov:wasDerivedFrom doc:d0 }", store=store).boolean


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [CHECK, ["--help"]])
def test_a_full_stdout(arguments):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = run(*arguments, stdout=full)
    assert (done.returncode, "No space left" in done.stderr) == (2, True)


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = run(*CHECK, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


def test_a_replaced_file_keeps_its_permissions(cli, tmp_path):
    (tmp_path / "report").touch(0o600)
    cli(*CHECK, "-o", tmp_path / "report")
    assert (tmp_path / "report").read_text().startswith("Score")
    assert (tmp_path / "report").stat().st_mode & 0o777 == 0o600


def check_under_way(workload, tmp_path):
    arguments = ["check", workload / "claims", "--gold", workload, "--workers", "2", "-o", tmp_path / "report"]
    command = [str(each) for each in (*KGEVAL, *arguments)]
    child = pexpect.spawn(command[0], command[1:], encoding="utf-8", timeout=120, env=os.environ | {"TERM": "xterm"})
    child.expect(r"Checking.*\d%")
    return child


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, None)])
def test_a_terminal_shows_progress_and_a_signal_stops_every_worker(workload, tmp_path, stop, code):
    child = check_under_way(workload, tmp_path)
    workers = psutil.Process(child.pid).children(recursive=True)
    child.sendintr() if stop == signal.SIGINT else child.kill(stop)
    said = child.read()
    assert (child.wait(), "Traceback" in said, list(tmp_path.iterdir())) == (code, False, [])
    deadline = time.monotonic() + 30
    while any(map(is_at_work, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert len(workers) >= 2


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGHUP])
@pytest.mark.parametrize("work", ["query", "ingest"])
def test_no_process_outlives_kgeval(tmp_path, work, stop):
    ingest = "sh -c 'sleep 600 & sleep 600'"
    arguments = {
        "query": ["query", ENDLESS, "--data", EXAMPLE / "claims", "--timeout", "600"],
        "ingest": ["run", "wiki", ROOT / "fixtures" / "wiki", "--ingest", ingest, "--out", tmp_path / "out"],
    }[work]
    process = psutil.Popen([*KGEVAL, *arguments], stderr=subprocess.DEVNULL)

    def is_under_way():
        children = process.children(recursive=True)
        return len(children) >= 4 or any(each.cpu_times().user > 1 for each in children)

    eventually(is_under_way, 120)
    children = process.children(recursive=True)
    process.send_signal(stop)
    assert process.wait(60) == (129 if stop == signal.SIGHUP else -stop)
    eventually(lambda: not any(map(is_at_work, children)))


def test_a_signal_does_not_wait_for_a_wikis_query():
    endless = f"import kgeval.checks.wiki.health as h; h.Health._query = lambda *_: print(flush=True) or {ENDLESS!r}"
    command = [sys.executable, "-c", f"{endless}; import kgeval.__main__", "check", ROOT / "fixtures/wiki/healthy"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        time.sleep(0.5)
        process.terminate()
        try:
            assert process.wait(60) == 143
        finally:
            process.kill()


@pytest.mark.parametrize(("is_windows", "path"), [(True, r"C:\work\run.py"), (False, "C:workrun.py")])
def test_a_command_keeps_its_backslashes_on_windows(monkeypatch, is_windows, path):
    monkeypatch.setattr("kgeval.io.processes._IS_WINDOWS", is_windows)
    assert split_command(r'python C:\work\run.py "a b" #1') == ["python", path, "a b", "#1"]


def is_at_work(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_fault_of_its_own_is_not_taken_for_a_failed_check(monkeypatch):
    monkeypatch.setattr("kgeval.api.check.run_pipeline", lambda _: 1 / 0)
    result = CliRunner().invoke(main, [str(each) for each in CHECK])
    assert (result.exit_code, "KGEVAL_DEBUG" in result.stderr) == (2, True)
    assert isinstance(CliRunner().invoke(main, ["check", "x"], env={"KGEVAL_DEBUG": "1"}).exception, ZeroDivisionError)


def test_workers_leave_ctrl_c_to_their_parent(workload, tmp_path):
    child = check_under_way(workload, tmp_path)
    for worker in psutil.Process(child.pid).children():
        worker.send_signal(signal.SIGINT)
    assert ("Traceback" in child.read(), child.wait(), (tmp_path / "report").exists()) == (False, 1, True)


def test_an_argument_that_is_not_utf_8(tmp_path):
    done = run("load", EXAMPLE / "claims", "--store", tmp_path / "store", "--source", "caf\udce9")
    assert (done.returncode, "is not UTF-8" in done.stderr) == (2, True)
