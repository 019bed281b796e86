import os
import sys


def _find_kit(zip_name):
    """Finds this lesson's checks and hints. You needn't read this part."""
    import importlib.util
    from pathlib import Path

    here, name = Path(globals().get("__file__", "_")).absolute().parent, zip_name[:-4]

    def is_found(inner):  # a browser may have renamed or unzipped it; the newest goes first
        for kit in sorted(here.glob(f"*{name}*"), key=os.path.getmtime):
            if not (kit / inner / "__init__.py").exists():
                sys.path.insert(0, str(kit / inner))
        importlib.invalidate_caches()
        parts = map(importlib.util.find_spec, ["costlab_kit", "costlab_practice"])
        return all(part and part.origin for part in parts)

    if "google.colab" in sys.modules and not (is_found("") or is_found(name)):
        print(f"Choose {zip_name}, which came with this notebook.")
        importlib.import_module("google.colab.files").upload()
    if not (is_found("") or is_found(name)):
        advice = f"Put {zip_name}, as it came with this lesson, in {here}, and run this again."
        missing = ImportError(advice) if "IPython" in sys.modules else SystemExit(advice)
        missing._render_traceback_ = lambda: [advice]
        raise missing
