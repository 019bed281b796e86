"""One student's folder in `submitted/`: the work, and the receipts that `nbgrader submit` adds."""

from dataclasses import dataclass
from glob import escape, glob
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from ..submission.files import File, file_at, files_in, printable

TIMESTAMP, SECRET = RECEIPTS = ("timestamp.txt", "submission_secret.txt")


@dataclass(frozen=True)
class Submitted:
    course: CourseDirectory
    student: str

    @property
    def folder(self) -> Path:
        course = self.course
        return Path(
            course.format_path(course.submitted_directory, self.student, course.assignment_id)
        )

    def work(self) -> list[File]:
        return [file for file in files_in(self.folder) if file.name not in RECEIPTS]

    def notebook_names(self) -> list[str]:
        """Those by which nbgrader knows the notebooks: it looks in no subfolder."""
        names = sorted(Path(name).stem for name in glob("*.ipynb", root_dir=self.folder))
        return [name for name in names if name == printable(name)]

    def receipts(self) -> list[Path]:
        return [path for name in RECEIPTS if (path := self.folder / name).exists()]

    def refusal(self) -> str:
        """Why nothing may be read from the folder, if that is so."""
        folder, above = self.folder, self.folder.parent
        if folder.is_symlink() or (above.name == self.student and above.is_symlink()):
            return "The folder is a symbolic link, which is not followed."
        if not folder.is_dir():
            return f"`{folder.name}` is not a folder."
        for receipt in map(file_at, self.receipts()):
            if receipt.refusal:
                return f"`{receipt.name}` {receipt.refusal}."
        try:
            self.course.get_existing_timestamp(folder)
        except (AttributeError, OverflowError, ValueError):  # the first is nbgrader's way to say so
            return f"`{TIMESTAMP}` doesn't hold a date and time."
        return ""


def student_pattern(course: CourseDirectory) -> str:
    """`--student` is a pattern, unless it is a student's exact name."""
    asked = course.student_id
    return escape(asked) if asked != "*" and Submitted(course, asked).folder.exists() else asked
