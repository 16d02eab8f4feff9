import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from cruxcore import limits, sandbox
from cruxcore.errors import Invalid
from cruxcore.sandbox import parent
from papers import identifiers
from tests.support import mishaps
from tests.support.installation import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Processes are watched in /proc.")


def call(function, *arguments, seconds=60):
    return sandbox.call(function, *arguments, seconds=seconds)


def test_a_child_is_reused_and_outlives_the_thread_that_first_needed_it(monkeypatch):
    monkeypatch.setattr(parent, "_idle", [])
    with ThreadPoolExecutor(1) as pool:
        child = pool.submit(call, os.getpid).result()
    assert call(print, "Not for the pipe") is None
    assert call(os.getpid) == child != os.getpid()
    assert os.getpgid(child) != os.getpgid(0), "The terminal's Ctrl-C would reach it."


def test_an_error_comes_back_as_itself_with_its_traceback():
    with pytest.raises(Invalid) as raised:
        call(identifiers.web_address, "ftp://owls")
    assert "in web_address" in raised.value.__notes__[0]


@pytest.mark.parametrize(("function", "arguments"), [(threading.Lock, ()), (id, (lambda: 0,))])
def test_what_cannot_be_pickled_is_an_error_and_no_hang(function, arguments):
    with pytest.raises(Exception, match="pickle"):
        call(function, *arguments)
    assert call(abs, -1) == 1


@pytest.mark.parametrize(
    ("function", "arguments", "caps", "cause"),
    [
        (mishaps.spin, (), {"seconds": 0.3}, "took more than 0.3 seconds"),
        (mishaps.swell, (), {"memory": 200 * limits.MB}, "more than 200 MB of memory"),
        (bytearray, (2**40,), {}, "more than 2,048 MB of memory"),
        (mishaps.segfault, (), {}, r"crashed on it \(SIGSEGV\)"),
        (os._exit, (3,), {}, r"crashed on it \(exit code 3\)"),
        (mishaps.be_killed, (), {}, r"crashed on it \(SIGKILL\)"),
    ],
)
def test_a_mishap_ends_its_child_and_spares_the_next_call(
    monkeypatch, function, arguments, caps, cause
):
    child = call(os.getpid)
    monkeypatch.setattr(limits, "MEMORY", caps.get("memory", limits.MEMORY))
    with pytest.raises(sandbox.Stopped, match=cause):
        call(function, *arguments, seconds=caps.get("seconds", 60))
    assert not mishaps.is_running(child)
    assert call(os.getpid) != child


def test_threads_have_a_child_each_at_once(tmp_path):
    with ThreadPoolExecutor(3) as pool:
        calls = [pool.submit(call, mishaps.meet, tmp_path, 3) for _ in range(3)]
    assert len({one.result() for one in calls}) == 3


def test_a_child_killed_by_somebody_else_does_not_fail_the_call(tmp_path):
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(call, mishaps.meet, tmp_path, 2)
        eventually(lambda: list(tmp_path.iterdir()))
        [first] = (int(path.name) for path in tmp_path.iterdir())
        os.kill(first, signal.SIGKILL)
    idle = answer.result()
    assert idle != first
    os.kill(idle, signal.SIGSEGV)
    os.waitid(os.P_PID, idle, os.WEXITED | os.WNOWAIT)
    assert call(os.getpid) != idle


def test_a_frozen_child_is_ended_at_the_deadline():
    child = call(os.getpid)
    os.kill(child, signal.SIGSTOP)
    with pytest.raises(sandbox.Stopped, match="took more than"):
        call(len, bytes(limits.MB), seconds=0.3)
    assert not mishaps.is_running(child)


def test_an_idle_or_swollen_child_is_let_go(monkeypatch):
    swollen = call(os.getpid)
    call(exec, "import sys; sys.kept = b'x' * 160 * 2**20")
    assert not mishaps.is_running(swollen)
    monkeypatch.setattr(parent, "IDLE_SECONDS", 0.05)
    child = call(os.getpid)
    eventually(lambda: not mishaps.is_running(child), 15)
    assert call(abs, -1) == 1


@pytest.mark.parametrize(("stop", "seconds"), [(signal.SIGKILL, 600), (signal.SIGSTOP, 1)])
def test_a_spinning_child_ends_though_its_parent_cannot_end_it(tmp_path, stop, seconds):
    note = tmp_path / "child"
    script = (
        "from cruxcore import sandbox; from tests.support import mishaps;"
        f"sandbox.call(mishaps.spin, {str(note)!r}, seconds={seconds})"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, "-c", script], env=environment) as parent:
        try:
            eventually(lambda: note.exists() and note.read_text())
            parent.send_signal(stop)
            eventually(lambda: not mishaps.is_running(note.read_text()), 30)
        finally:
            parent.kill()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_daemonic_pool_process_has_a_child_of_its_own():
    ours = call(os.getpid)
    forking = multiprocessing.get_context("fork")
    answers = forking.Queue()
    worker = forking.Process(target=lambda: answers.put(call(os.getppid)), daemon=True)
    worker.start()
    assert answers.get(timeout=60) == worker.pid
    worker.join()
    assert call(os.getpid) == ours


def test_a_child_that_cannot_start_is_not_the_files_fault(monkeypatch):
    monkeypatch.setattr(parent, "_idle", [])
    for program, cause in (("/bin/false", "ended"), ("/no/python", "No such file")):
        monkeypatch.setattr(sys, "executable", program)
        with pytest.raises(OSError, match=f"could not be started.*{cause}"):
            call(os.getpid)
