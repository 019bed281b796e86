"""The files that go back to the course site, and where each goes."""

from collections import Counter
from collections.abc import Iterator

from ..marking.export import LIST
from ..marking.marks import Mark, Marks
from ..marking.moodle import moodle_reply
from ..text import some
from .feedback import feedback_on
from .replies import writer_for, zipped

GRADES, FEEDBACK = "grades.csv", "feedback.zip"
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


class Upload:
    def __init__(self, marks: Marks) -> None:
        self._marks, self._book = marks, marks.book
        sites = Counter(one.site for one in (*marks.record.submissions, *marks.record.added))
        self._site = max(filter(None, sites), key=sites.__getitem__, default=None)
        self._grades = {
            mark.member.entry: mark.upload
            for mark in marks.everyone
            if mark.member.entry and mark.upload is not None
        }
        names = {m: self._reply_to(m) for m in marks.everyone if m.member.work or m.exercises}
        self._replies = {mark: name for mark, name in names.items() if name and writer_for(name)}
        self._unanswered = [mark for mark in names if mark not in self._replies]

    def files(self) -> Iterator[tuple[str, bytes]]:
        if self._book:
            members = (mark.member for mark in self._marks.everyone)
            ids = {one.entry: one.site_id for one in members if one.entry and one.site_id}
            yield GRADES, self._book.filled(self._grades, ids)
        if self._replies:
            yield FEEDBACK, zipped(self._reply_files())

    def steps(self, folder: str) -> list[str]:
        """`folder` ends in its separator."""
        return [
            *self._for_grades(f"`{folder}{GRADES}`"),
            *self._for_feedback(f"`{folder}{FEEDBACK}`"),
        ]

    def _reply_files(self) -> Iterator[tuple[str, bytes]]:
        for mark, name in self._replies.items():
            if write := writer_for(name):
                yield name, write(feedback_on(mark, self._marks))

    def _reply_to(self, mark: Mark) -> str | None:
        member, work = mark.member, mark.member.work
        if self._book and self._book.site == "Moodle":
            return moodle_reply(member.name or "", member.entry.site_id) if member.entry else None
        if self._book and self._site == "Moodle" and not member.entry:  # it may be a group
            return None
        return work.reply_to if work else None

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
            yield f"{file} has no grades. Is `{book.export.table.name}` this class's export?"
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
