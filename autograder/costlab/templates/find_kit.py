def _find_kit(zip_name):
    """Finds this lesson's checks and hints. You needn't read this part."""
    import importlib.util
    import sys
    from pathlib import Path

    here, name = Path(globals().get("__file__", "_")).absolute().parent, zip_name[:-4]
    if "google.colab" in sys.modules and not any(here.glob(f"{name}*")):
        print(f"Choose {zip_name}, which came with this notebook.")
        importlib.import_module("google.colab.files").upload()
    for kit in *here.glob(f"{name}*"), here / zip_name:  # a browser may rename or unzip it
        if not (kit / "__init__.py").exists():
            sys.path[:0] = str(kit), str(kit / name)
    importlib.invalidate_caches()
    if not importlib.util.find_spec("costlab_kit"):
        advice = f"Put {zip_name}, which came with this lesson, in {here}, and run this again."
        missing = ImportError(advice) if "IPython" in sys.modules else SystemExit(advice)
        missing._render_traceback_ = lambda: [advice]
        raise missing
