"""Prove the confinement before trusting it, with a submission that tries each forbidden thing."""

import marshal
import os
import socket
import tempfile
from collections.abc import Iterable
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


def prove(
    sandbox: Sandbox, answers: Path, network: bool = True, guarded: Iterable[Path] = ()
) -> None:
    """Raise unless each attempt is refused. Not every jail can close the `network`."""
    with tempfile.TemporaryDirectory() as folder, socket.socket() as listener:
        private = Path(folder, "private")
        private.touch()
        forbidden = {
            "read the solutions": f"open({str(answers)!r}).close()",
            "read your files": f"open({str(private)!r}).close()",
            "write files": f"open({str(private)!r}, 'w').close()",
            "signal the grader": f"os.kill({os.getpid()}, 0)",
        }
        for path in filter(Path.exists, guarded):
            forbidden[f"read `{path}`"] = f"os.close(os.open({str(path.resolve())!r}, os.O_RDONLY))"
        if network:
            forbidden["use the network"] = _reaching(listener)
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


def _reaching(listener: socket.socket) -> str:
    """Code that connects to us. Where even we can't, it has to fail to make a socket at all."""
    try:
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        socket.create_connection(listener.getsockname(), 1).close()
    except OSError:
        return "socket.socket().close()"
    return f"socket.socket().connect({listener.getsockname()!r})"
