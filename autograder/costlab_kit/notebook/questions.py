"""Ungraded questions, whose choices unfold to explain why they are right or wrong."""

import textwrap
from dataclasses import dataclass
from html import escape
from string import ascii_lowercase
from typing import Any

from IPython.display import display

from ..judging import wording
from . import notes


@dataclass(frozen=True)
class Choice:
    text: str
    why: str
    right: bool = False

    @property
    def explanation(self) -> str:
        return f"{'✓ Yes.' if self.right else '✗ Not quite.'} {self.why}"


@dataclass(frozen=True)
class Question:
    prompt: str
    choices: list[Choice]

    def _repr_html_(self) -> str:
        # <details> needs no kernel and no script, so it also works in an exported page.
        choices = "".join(
            f'<details style="margin:.4em 0"><summary style="cursor:pointer">{escape(choice.text)}'
            f'</summary><div style="margin:.3em 1.2em">{escape(choice.explanation)}</div></details>'
            for choice in self.choices
        )
        return (
            '<div style="border-left:4px solid #999;padding:.2em .8em;max-width:52em">'
            f"<b>{escape(self.prompt)}</b> <i>Click your answer; it isn't graded.</i>"
            f"{choices}</div>"
        )

    def __repr__(self) -> str:
        lettered = list(zip(ascii_lowercase, self.choices, strict=False))
        lines = [
            f"Question: {self.prompt}",
            *(f"  {letter}) {choice.text}" for letter, choice in lettered),
            "Choose before you read on.",
            *(f"  {letter}) {choice.explanation}" for letter, choice in lettered),
        ]
        return "".join(textwrap.fill(line, 88, subsequent_indent=" " * 5) + "\n" for line in lines)


def read(entry: dict[str, Any]) -> Question:
    return Question(entry["prompt"], [Choice(**choice) for choice in entry["choices"]])


def ask(questions: dict[str, Any], name: str) -> None:
    if name in questions:
        display(read(questions[name]))
    else:
        notes.remark(wording.unknown("question", str(name), questions))
