"""The files that go back to the course site, and where each goes."""

from collections import Counter
from collections.abc import Iterator

from ..marking.export import LIST
from ..marking.marks import Mark, Marks
from ..marking.moodle import moodle_reply
from ..output import zipped
from ..text import some
from .feedback import feedback_on
from .replies import writer_for

SHEET, REPLIES = "grades.csv", "feedback.zip"
GRADES_GO = {
    "Canvas": "Grades → Import",
    "Moodle": "the assignment → Submissions → Upload grading worksheet",
    "Blackboard": "Gradebook → Upload Gradebook (or Grade Center → Work Offline → Upload)",
    "Brightspace": "Grades → Enter Grades → Import",
}
FEEDBACK_GOES = {
    "Canvas": "the assignment → Re-Upload Submissions",
    "Moodle": "the assignment → Submissions → Upload multiple feedback files in a zip",
    "Brightspace": "the assignment's submissions → Add Feedback Files",
}
SEPARATORS = {";": "a semicolon", "\t": "a tab"}


class Shipment:
    def __init__(self, marks: Marks) -> None:
        self._marks, self._book = marks, marks.book
        sites = Counter(mark.member.sent.site for mark in marks.everyone if mark.member.sent)
        self._site = max(filter(None, sites), key=sites.__getitem__, default=None)
        self._grades = {
            mark.member.entry: mark.upload
            for mark in marks.everyone
            if mark.member.entry and mark.upload is not None
        }
        names = {mark: self._reply_to(mark) for mark in marks.everyone if mark.has_feedback}
        uses = Counter(names.values())
        self._replies = {
            mark: (name, write)
            for mark, name in names.items()
            if name and uses[name] == 1 and (write := writer_for(name))
        }
        self._unanswered = [mark for mark in names if mark not in self._replies]

    def files(self) -> Iterator[tuple[str, bytes]]:
        if self._book:
            members = (mark.member for mark in self._marks.everyone)
            ids = {one.entry: one.site_id for one in members if one.entry and one.site_id}
            yield SHEET, self._book.filled(self._grades, ids)
        if self._replies:
            replies = self._replies.items()
            files = ((name, write(feedback_on(m, self._marks))) for m, (name, write) in replies)
            yield REPLIES, zipped(files)

    def steps(self, folder: str) -> list[str]:
        """`folder` ends in its separator."""
        return [
            *self._for_grades(f"`{folder}{SHEET}`"),
            *self._for_feedback(f"`{folder}{REPLIES}`"),
        ]

    def _reply_to(self, mark: Mark) -> str | None:
        member = mark.member
        if self._book and self._book.site == "Moodle":
            return moodle_reply(member.name or "", member.entry.site_id) if member.entry else None
        if self._book and self._site == "Moodle" and not member.entry:  # it may be a group
            return None
        return member.sent.reply_to if member.sent else None

    def _for_grades(self, file: str) -> Iterator[str]:
        book, count = self._book, len(self._grades)
        if not book:
            if self._site:
                export = "grading worksheet" if self._site == "Moodle" else "gradebook"
                yield (
                    f"For grades that {self._site} can import, export its {export}, and run this "
                    "again with `--gradebook FILE` in place of the submissions."
                )
            return
        grades = f"{count:,} grade{'s' * (count != 1)} for `{book.column.title}`"
        if not count:
            is_foreign = all(mark.member.doubt for mark in self._marks.everyone if mark.member.work)
            question = f" Is `{book.export.table.name}` this class's export?" * is_foreign
            yield f"{file} has no grades.{question}"
        elif book.site == LIST:
            yield f"{file} is your list, with {grades}. It was not read as a site's export."
        else:
            step = f"Upload {file} in {book.site}, at {GRADES_GO[book.site]}."
            if book.site == "Moodle" and book.separator in SEPARATORS:
                step += f" Choose {SEPARATORS[book.separator]} as the separator."
            yield f"{step} It sets {grades}, out of {book.maximum:g}, and nothing else."

    def _for_feedback(self, file: str) -> Iterator[str]:
        site = "Moodle" if self._book and self._book.site == "Moodle" else self._site
        if site == "Blackboard":
            yield "Blackboard takes no zip of feedback, so send out the pages in `feedback/`."
        if site not in FEEDBACK_GOES:
            return
        if self._replies:
            then = (
                "Then upload"
                if self._grades and self._book and self._book.site != LIST
                else "Upload"
            )
            yield f"{then} {file} in {site}, at {FEEDBACK_GOES[site]}."
        if site == "Moodle" and not self._book:
            yield (
                "For group work, give the worksheet first: without it, a group's feedback could "
                "reach whoever has the group's number."
            )
        if self._unanswered:
            students = some((mark.member.label for mark in self._unanswered), 30)
            yield f"{site} can't take feedback for {students}. Send their pages in `feedback/`."
