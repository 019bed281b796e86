"""`otter_config.json`: the instructor's settings for Otter, with our plugin and the seed."""

import json
from pathlib import Path
from typing import Any, Literal, get_type_hints

import msgspec
from otter.run import AutograderConfig

from ..errors import CostlabError

FILE = "otter_config.json"
CARRIED = "assignment"  # the folder of the zip that has the assignment's own in it
PLUGIN = "costlab.otter.plugin.Judge"
# One row for each exercise, which the student sees at once.
DEFAULTS = {"show_all_public": True, "show_hidden": True, "force_public_test_summary": False}
# Otter would apply these to the blank file that stands in for the student's, and mostly stop there.
NOT_APPLIED = {
    "zips": "a zip is always opened",
    "assignment_name": "the assignment is recognised by its content",
    "grade_from_log": "a student's log could run anything",
    "lang": "the exercises are in Python",
    **dict.fromkeys(
        ["pdf", "token", "course_id", "assignment_id"], "Otter has no notebook to make a PDF of"
    ),
}
LOG_LEVELS = Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"]
TYPES = get_type_hints(AutograderConfig) | {"log_level": int | LOG_LEVELS | None}

Settings = dict[str, Any]


def new(assignment: str, seed: int) -> Settings:
    return DEFAULTS | {"plugins": [{PLUGIN: {"assignment": assignment, "seed": seed}}]}


def kept(path: Path, assignment: str, seed: int | None) -> Settings | None:
    """An earlier build's settings for this assignment, with its seed unless one is given."""
    try:
        settings = json.loads(path.read_bytes())
        (ours,) = [plugin[PLUGIN] for plugin in settings["plugins"] if PLUGIN in plugin]
        ours["seed"] = int(ours["seed"]) if seed is None else seed
        if ours["assignment"] != assignment:
            return None
    except json.JSONDecodeError as error:
        raise CostlabError(f"`{path}` is not valid JSON ({error}).") from error
    except (OSError, ValueError, KeyError, TypeError):
        return None
    # Otter checks no types, and would fail on one only after it had graded.
    for name in applied(settings).keys() & TYPES.keys():
        try:
            msgspec.convert(settings[name], TYPES[name])
        except msgspec.ValidationError as error:
            raise CostlabError(f"Otter can't use `{name}` in `{path}`. {error}.") from error
    return settings


def applied(settings: Settings) -> Settings:
    return {name: value for name, value in settings.items() if name not in NOT_APPLIED}


def remarks(settings: Settings) -> list[str]:
    stock = AutograderConfig()
    return [
        f"`{name}` in `{FILE}` has no effect: {reason}."
        for name, reason in NOT_APPLIED.items()
        if settings.get(name) and settings[name] != getattr(stock, name)
    ]


def as_json(settings: Settings) -> bytes:
    return json.dumps(settings, indent=2).encode() + b"\n"
