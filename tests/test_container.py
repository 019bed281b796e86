"""The way out for a system that can't confine code."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from classes import RIGHT, lay_out
from costlab import container
from costlab.cli import app
from costlab.sandbox import launch
from helpers import FIRST, ROOT

AWKWARD = "it's $(echo) class"


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    def printed(system, *more):
        lay_out(tmp_path, {f"here/{AWKWARD}/s001.ipynb": RIGHT, "list.csv": b"id\ns001"})
        grade = ["grade", FIRST.name, str(tmp_path / "here" / AWKWARD), "--out", "out", *more]
        monkeypatch.chdir(tmp_path / "here")
        with monkeypatch.context() as patch:
            patch.setattr(launch, "CAN_FORK", False)
            patch.setattr(sys, "platform", system)
            done = CliRunner().invoke(app, grade)
        assert done.exit_code == 2, done.exception
        [line] = [line.strip() for line in done.stderr.splitlines() if "docker run" in line]
        return done.stderr, line

    return printed


def test_a_mac_gets_a_line_that_repeats_the_command_in_docker(refusal, tmp_path):
    said, line = refusal("darwin", "--due", "2026-10-01 23:59", "--add", "--layout", "plain")
    assert "On a Mac" in said
    stand_in = lay_out(tmp_path, {"docker": b'#!/bin/sh\nprintf "%s\\n" "$@"'}) / "docker"
    stand_in.chmod(0o755)
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    words = subprocess.check_output(["sh", "-c", line], env=path, text=True).splitlines()
    assert words[:6] == ["run", "--rm", "--network", "none", "-v", f"{tmp_path}/here:/work"]
    assert words[6:12] == ["build", "-q", str(ROOT), "grade", FIRST.name, AWKWARD]
    assert sorted(words[12:]) == sorted(
        ["--out", "out", "--due", "2026-10-01 23:59", "--add", "--layout", "plain"]
    )


def test_windows_gets_powershells_quoting_and_word_of_files_out_of_reach(refusal):
    said, line = refusal("win32", "--gradebook", "../list.csv")
    assert "PowerShell" in said
    assert "'it''s $(echo) class'" in line
    assert ("--gradebook list.csv" in line, "`../list.csv`" in said) == (True, True)


def test_the_docs_show_the_same_line():
    assert container.RUN in (ROOT / "docs/safety.md").read_text("utf-8")
