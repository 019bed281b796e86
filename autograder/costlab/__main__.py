import os


def main() -> None:
    # Importing NumPy would start a thread for each core, which is slow and can pass `ulimit -u`.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from .cli import app

    app(prog_name="costlab")


if __name__ == "__main__":
    main()
