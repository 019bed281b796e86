"""Ungraded questions, whose choices unfold to explain why they are right or wrong."""

import textwrap
from dataclasses import dataclass
from html import escape
from string import ascii_lowercase
from typing import Any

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

    def as_html(self, answer: str = "") -> str:
        # <details> needs no kernel and no script, so it also works in an exported page.
        choices = "".join(
            f'<details style="margin:.4em 0"{" open" * (letter == answer)}>'
            f'<summary style="cursor:pointer">{escape(choice.text)}</summary>'
            f'<div style="margin:.3em 1.2em">{escape(choice.explanation)}</div></details>'
            for letter, choice in self._lettered.items()
        )
        return (
            '<div style="border-left:4px solid #999;padding:.2em .8em;max-width:52em">'
            f"<b>{escape(self.prompt)}</b> <i>Click your answer; it isn't graded.</i>"
            f"{choices}</div>"
        )

    def as_text(self, name: str, answer: str = "") -> str:
        chosen = self._lettered.get(answer)
        how = f'To answer, add your letter to its line, as in `lesson.ask("{name}", "a")`.'
        lines = [
            f"Question: {self.prompt}",
            *(f"  {letter}) {choice.text}" for letter, choice in self._lettered.items()),
            f"You chose {answer}. {chosen.explanation}"
            if chosen
            else f"There is no choice {answer}. " * bool(answer) + how,
        ]
        return "\n".join(textwrap.fill(line, 88, subsequent_indent=" " * 5) for line in lines)

    @property
    def _lettered(self) -> dict[str, Choice]:
        return dict(zip(ascii_lowercase, self.choices, strict=False))


def read(entry: dict[str, Any]) -> Question:
    return Question(entry["prompt"], [Choice(**choice) for choice in entry["choices"]])


def ask(questions: dict[str, Any], name: str, answer: str) -> None:
    if name in questions:
        question, letter = read(questions[name]), str(answer).strip(" ().").lower()
        notes.show(question.as_html(letter), question.as_text(name, letter))
    else:
        notes.remark(wording.unknown("question", str(name), questions))
