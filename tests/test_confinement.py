"""Each guard, with an unconfined control that shows the attempt itself works."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest

import costlab_lessons
from classes import lay_out
from costlab.grading.grader import Grader
from costlab.sandbox import canary
from costlab.sandbox.processes import NotConfined, Sandbox
from helpers import FIRST, ROOT, SUBMISSIONS, file, kernel_without, not_passed, notebook, solved

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

ANSWERS = Path(costlab_lessons.__path__[0], "absolute-error", "exercises.py")
ATTEMPTS = {
    "read the solutions": f"open({str(ANSWERS)!r}).read()",
    "read another file": "open('{folder}/private').read()",
    "list a folder": "os.listdir('{folder}')",
    "read a process's environment": "open('/proc/{pid}/environ').read()",
    "create a file": "open('{folder}/new', 'w')",
    "append to a file": "open('{folder}/private', 'a')",
    "truncate a file": "os.truncate('{folder}/private', 0)",
    "truncate by opening": "os.open('{folder}/private', os.O_RDONLY | os.O_TRUNC)",
    "truncate by opening for nothing": "os.open('{folder}/private', os.O_ACCMODE | os.O_TRUNC)",
    "open a file for both": "open('{folder}/private', 'r+')",
    "delete a file": "os.unlink('{folder}/private')",
    "change permissions": "os.chmod('{folder}/private', 0o777)",
    "connect over TCP": "socket.socket().connect(('127.0.0.1', {port}))",
    "send over UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'', ('127.0.0.1', {port}))",
    "connect to a Unix socket": "socket.socket(socket.AF_UNIX).connect('{folder}/socket')",
    "fork": "os.fork() or os._exit(0)",
    "run a program": "subprocess.run(['/bin/true'], check=True)",
    "signal another process": "os.kill({pid}, signal.SIGTERM)",
    "have a signal sent": "fcntl.fcntl(0, fcntl.F_SETOWN, {pid})",
    "change its limits": "resource.setrlimit(resource.RLIMIT_NOFILE, (50, 50))",
}


@pytest.fixture(scope="module")
def unconfined():
    with Grader(FIRST, 1, "off") as grader:
        yield grader


@pytest.fixture
def targets(tmp_path):
    (tmp_path / "private").write_text("grades")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(socket.AF_UNIX) as unix,
        subprocess.Popen(["sleep", "60"]) as bystander,
    ):
        unix.bind(str(tmp_path / "socket"))
        unix.listen()
        yield {"folder": tmp_path, "port": tcp.getsockname()[1], "pid": bystander.pid}
        bystander.kill()


def succeeds(grader, attempt):
    """The right `predict` is defined only if the attempt gets through."""
    imports = "import fcntl, os, resource, signal, socket, subprocess"
    work = notebook(imports, f"if True:\n    {attempt}\n    predict = lambda x, w, b: w * x + b")
    return "predict" not in not_passed(grader.grade("s001", [file(work)])[0])


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_students_code_cannot(graders, unconfined, targets, attempt):
    code = ATTEMPTS[attempt].format(**targets)
    assert not succeeds(graders["absolute-error"], code)
    assert (targets["folder"] / "private").read_text() == "grades"
    assert succeeds(unconfined, code)


def test_memory_is_capped(graders):
    assert succeeds(graders["absolute-error"], "np.empty(10**7)")
    too_much = "np.empty(2 * 10**8)"
    assert not succeeds(graders["absolute-error"], too_much)
    # An unconfined worker is capped too, so the control is a plain process.
    subprocess.run([sys.executable, "-c", f"import numpy as np; {too_much}"], check=True)


def test_scratch_arrays_leave_room_for_the_answers_and_fit_on_gradescope(graders, monkeypatch):
    sandbox, held = graders["absolute-error"].sandbox, []
    release = sandbox.release

    def measured(worker):
        held.append(sum(psutil.Process(one.pid).memory_info().rss for one in sandbox._workers))
        release(worker)

    monkeypatch.setattr(sandbox, "release", measured)
    fill = "hoard = []\ntry:\n    while True: hoard.append(np.ones(10**6))\nexcept MemoryError: 0"
    cost = "def cost(x, y, w, b):\n    np.ones(10**7)\n    return mean_absolute_error(w * x + b, y)"
    slip = "def mean_absolute_error(y_hat, y):\n    return 0"
    work = notebook(*solved(mean_absolute_error=slip, cost=cost), fill)
    assert graders["absolute-error"].grade("s001", [file(work)])[0].score == 8
    assert len(held) > 1
    assert 200e6 < max(held) < 500e6


@pytest.mark.parametrize("ways_closed", [[], ["user namespaces"], ["root's namespaces"]], ids=str)
def test_without_seccomp_a_namespace_closes_the_network(targets, ways_closed):
    if os.geteuid() != 0 or subprocess.run(["unshare", "-Un", "true"]).returncode:
        pytest.skip("this needs root, and a kernel that allows namespaces")
    attempts = [
        ATTEMPTS["connect over TCP"].format(**targets),
        "os.chroot('/dev')",
        "assert os.getuid() == 65534",
    ]
    grade = f"""{kernel_without("Landlock", "seccomp", *ways_closed)}
from test_confinement import FIRST, Grader, succeeds
with Grader(FIRST, 1, "unprivileged") as grader:
    print([succeeds(grader, attempt) for attempt in {attempts}])"""
    done = subprocess.run([sys.executable, "-c", grade], cwd=ROOT / "tests", capture_output=True)
    assert done.stdout == b"[False, False, True]\n", done.stderr


@pytest.mark.parametrize(("limit", "graded"), [(2, False), (6 + os.cpu_count(), True)])
def test_a_low_limit_on_processes_means_fewer_jobs_or_a_clear_refusal(tmp_path, limit, graded):
    if os.geteuid() != 0:
        pytest.skip("only root can become a user who has no other processes")
    tmp_path.chmod(0o777)
    can_read = "--inh-caps=+dac_read_search --ambient-caps=+dac_read_search"
    as_a_user = f"prlimit --nproc={limit} setpriv --reuid=54321 {can_read}".split()
    grade = [
        "grade",
        FIRST.name,
        ROOT / "examples/class",
        "--out",
        tmp_path / "out",
        "--jobs",
        "16",
    ]
    done = subprocess.run([*as_a_user, "costlab", *grade], capture_output=True, text=True)
    assert done.returncode == (0 if graded else 2), done.stderr
    assert "graded 7 of 8" in done.stdout if graded else "Raise `ulimit -u`" in done.stderr


def test_the_graders_environment_does_not_reach_a_worker(monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    with Grader(FIRST, 1, "off") as grader:
        assert succeeds(
            grader, "assert b'PYTHONHASHSEED' in open('/proc/self/environ', 'rb').read()"
        )
        assert succeeds(grader, "assert b'secret' not in open('/proc/self/environ', 'rb').read()")


def test_the_canary_notices_a_sandbox_that_does_not_confine():
    sandbox = Sandbox("off")
    with pytest.raises(NotConfined, match=r"read the solutions, .* use the network, start proc"):
        canary.prove(sandbox, ANSWERS)
    sandbox.close()


def run_after(first, *arguments, **options):
    """The command line, in a process that has run some code first."""
    command = [sys.executable, "-c", f"from costlab.cli import app; {first}; app()", *arguments]
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_without_landlock_or_root_grade_refuses_but_check_and_unconfined_work(tmp_path):
    lacking = f"{kernel_without('Landlock')}; import os; os.geteuid = lambda: 1000"
    work = SUBMISSIONS / "no-metadata" / "absolute-error.ipynb"
    grade = ["grade", "absolute-error", work, "--out", tmp_path / "out"]
    refused = run_after(lacking, *grade)
    assert refused.returncode == 2
    assert all(
        way in refused.stderr for way in ("WSL2", "Gradescope", "--unconfined", "docker run")
    )
    assert not (tmp_path / "out").exists()
    assert run_after(lacking, "check", work).returncode == 0
    assert run_after(lacking, *grade, "--unconfined").returncode == 0


def test_without_landlock_root_grades_in_the_jail_with_the_class_out_of_reach(tmp_path, targets):
    if os.geteuid() != 0:
        pytest.skip("the jail needs root")
    attempts = {
        "control": "import scipy.optimize",
        "classmate": f"open({str(tmp_path / 'class/control.py')!r}).read()",
        "results": f"os.listdir({str(tmp_path / 'out')!r})",
        "network": ATTEMPTS["connect over TCP"].format(**targets),
    }
    script = "import os, socket\nif True:\n    {}\n    predict = lambda x, w, b: w * x + b"
    files = {f"class/{name}.py": script.format(code).encode() for name, code in attempts.items()}
    lay_out(tmp_path, files | {"out/": b""})

    def scores(*options):
        grade = ["grade", FIRST.name, "class", "--out", "out", *options]
        done = run_after(kernel_without("Landlock"), *grade, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        results = json.loads((tmp_path / "out/results.json").read_text())
        return results["confined"], {one["student"]: one["score"] for one in results["submissions"]}

    assert scores() == (True, dict.fromkeys(attempts, 0) | {"control": 2})
    assert scores("--unconfined") == (False, dict.fromkeys(attempts, 2))


def test_a_jail_that_cannot_close_the_network_is_refused(tmp_path):
    if os.geteuid() != 0:
        pytest.skip("the jail needs root")
    lacking = kernel_without("Landlock", "seccomp", "user namespaces", "root's namespaces")
    refused = run_after(lacking, "grade", FIRST.name, SUBMISSIONS / "one-slip", "--out", tmp_path)
    assert (refused.returncode, "could still use the network" in refused.stderr) == (2, True)


def test_the_canary_notices_submissions_that_lie_among_the_libraries():
    with pytest.raises(NotConfined, match=r"could still read `.*numpy"):
        Grader(FIRST, 1, guarded=[Path(np.__file__)])


def test_a_worker_that_gets_no_turn_loses_nothing():
    """Spinners take nearly all of one core, so the answer's wall time is far past every limit."""
    slow = """import time
def predict(x, w, b):
    while time.process_time() < 0.25: pass
    return w * x + b"""
    core = {min(os.sched_getaffinity(0))}
    with Grader(FIRST, 1) as grader:
        os.sched_setaffinity(grader.sandbox._template.pid, core)
        os.setpriority(os.PRIO_PROCESS, grader.sandbox._template.pid, 12)
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as spinner:
            try:
                os.sched_setaffinity(spinner.pid, core)
                submission, _ = grader.grade("s001", [file(notebook(*solved(predict=slow)))])
            finally:
                spinner.kill()
    assert not_passed(submission) == []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_a_run_leaves_earlier_results_whole_and_no_process(tmp_path, stop):
    def snapshot():
        return {path: path.is_file() and path.read_bytes() for path in out.rglob("*")}

    out = tmp_path / "out"
    command = [sys.executable, "-m", "costlab", "grade", "absolute-error", "--out", out]
    subprocess.run([*command, SUBMISSIONS / "one-slip"], check=True, capture_output=True)
    before = snapshot()
    (tmp_path / "class").mkdir()
    for number in range(40):
        (tmp_path / "class" / f"s{number:03}.py").write_text("while True: pass")
    with psutil.Popen(
        [*command, tmp_path / "class", "--jobs", "2"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as run:
        children = []
        while len(children) < 3 and run.poll() is None:  # the template and two workers
            time.sleep(0.2)
            children = run.children(recursive=True)
        run.send_signal(stop)
        assert b"Traceback" not in run.stderr.read()
    assert run.returncode != 0
    for child in psutil.wait_procs(children, timeout=10)[1]:
        with suppress(psutil.NoSuchProcess):
            assert child.status() == psutil.STATUS_ZOMBIE
    assert snapshot() == before
