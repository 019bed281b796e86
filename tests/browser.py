"""A real JupyterLab on loopback, and a page of the Chromium on PATH to drive it."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
OFFLINE_LAB = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    # Keeps every cell in the page, so that a test can find one without scrolling to it.
    "notebook-extension/tracker": {"windowingMode": "none"},
}


def find_chromium():
    """The browser's path. Without one the test skips, or fails if COSTLAB_REQUIRE_BROWSER=1."""
    for name in ("chromium", "chromium-browser", "google-chrome"):
        if path := shutil.which(name):
            return path
    reason = "there is no chromium on PATH"
    if os.environ.get("COSTLAB_REQUIRE_BROWSER") == "1":
        pytest.fail(reason)
    pytest.skip(reason)


@contextmanager
def chromium_page(width=1200, height=900):
    executable = find_chromium()
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=QUIET_CHROMIUM)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(60_000)
        yield page
        browser.close()


@contextmanager
def jupyterlab(folder, *options):
    """Serve `folder`, and yield a function from a path such as "lab" to its signed-in URL."""
    token = secrets.token_hex()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        home = Path(name)
        command = [
            *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", "--port=0", f"--IdentityProvider.token={token}"),
            *OFFLINE_LAB,
            *options,
        ]
        with (home / "log").open("w") as log:
            server = subprocess.Popen(
                command, cwd=folder, env=_private_environment(home), stdout=log, stderr=log
            )
        try:
            port = _wait_for_port(server, home)
            yield lambda path: f"http://127.0.0.1:{port}/{path}?token={token}"
        finally:
            server.terminate()
            try:
                server.wait(20)
            except subprocess.TimeoutExpired:
                server.kill()
                server.wait()


def _private_environment(home):
    for plugin, settings in SETTINGS.items():
        path = home / "config/lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))
    return os.environ | {
        "IPYTHONDIR": str(home / "ipython"),
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
    }


def _wait_for_port(server, home):
    deadline = time.monotonic() + 60
    while server.poll() is None and time.monotonic() < deadline:
        if "is running at" in (home / "log").read_text():
            [details] = home.glob("runtime/jpserver-*.json")
            return json.loads(details.read_text())["port"]
        time.sleep(0.1)
    pytest.fail(f"JupyterLab didn't start:\n{(home / 'log').read_text()}")
