import atexit
import gc
import os
import sys

from .sandbox import launch


def main() -> None:
    # Importing NumPy would start a thread for each core, which is slow and can pass `ulimit -u`.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.argv[1:2] in (["check"], ["grade"], ["build"]) or sys.argv[1:] == ["hint"]:
        launch.template_ahead()
    gc.disable()  # imports make no garbage, and looking for it takes a tenth of their time
    from .cli import app

    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)  # or Python would look through it all once more on its way out
    app(prog_name="costlab")


if __name__ == "__main__":
    main()
