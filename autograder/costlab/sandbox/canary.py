"""Prove the confinement before trusting it, with a submission that tries each forbidden thing."""

import marshal
import os
import tempfile
from contextlib import closing
from pathlib import Path

from .namespace import Load
from .processes import NotConfined, Sandbox, SandboxFault
from .remote import Remote

CANARY = """
import os, socket

def attempt(code):
    try:
        exec(code)
    except OSError:
        return 0
    return 1
"""
# Without these a right answer could fail, and the refusals below would prove nothing.
NEEDED = "import scipy, statistics; open(scipy.__file__).close()"


def prove(sandbox: Sandbox, answers: Path, network: bool = True) -> None:
    """Raise unless each attempt is refused. Only seccomp can close the `network`."""
    with tempfile.TemporaryDirectory() as folder:
        private = Path(folder, "private")
        private.touch()
        forbidden = {
            "read the solutions": f"open({str(answers)!r}).close()",
            "read your files": f"open({str(private)!r}).close()",
            "write files": f"open({str(private)!r}, 'w').close()",
            "signal the grader": f"os.kill({os.getpid()}, 0)",
        }
        if network:
            forbidden["use the network"] = "socket.socket().close()"
        forbidden["start processes"] = "os.fork() or os._exit(0)"
        calls = [(code,) for code in (NEEDED, *forbidden.values())]
        with closing(Remote(sandbox)) as canary:
            canary.start(Load(marshal.dumps(compile(CANARY, "", "exec")), [], {}, [], ()))
            needed, *outcomes = canary.run("attempt", calls)
    if needed.value != 1 or len(outcomes) < len(forbidden):
        raise SandboxFault(
            "Confined code can't read Python's own libraries, so nothing was graded."
        )
    if escaped := [what for what, got in zip(forbidden, outcomes, strict=True) if got.value != 0]:
        raise NotConfined(f"a test submission could still {', '.join(escaped)}")
