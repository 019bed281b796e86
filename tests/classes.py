"""Lay out a class's files, in folders and zips."""

import io
import zipfile
from collections import defaultdict

from bs4 import BeautifulSoup

from helpers import FIRST, notebook, solved

RIGHT = notebook(*solved())
SLIP = notebook(*solved(cost="def cost(x, y, w, b):\n    return np.mean(w * x + b - y)"))
BLANK = notebook(FIRST.set_up.shown, *(task.stub for task in FIRST.references))


def packed(files):
    """A zip's bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in with_zips(files).items():
            archive.writestr(name, data)
    return content.getvalue()


def with_zips(files):
    """A path through NAME.zip lies inside that zip."""
    plain, zips = {}, defaultdict(dict)
    for name, content in files.items():
        if isinstance(name, str) and ".zip/" in name:
            outer, inner = name.split(".zip/", 1)
            zips[f"{outer}.zip"][inner] = content
        else:
            plain[name] = content
    return plain | {name: packed(members) for name, members in zips.items()}


def lay_out(folder, files):
    for name, content in with_zips(files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            (folder / name).mkdir()
        else:
            (folder / name).write_bytes(content)
    return folder


def zipped(path, files):
    path.write_bytes(packed(files))
    return path


def scores(submissions):
    return {student: submission.score for student, submission in submissions.items()}


def said(submission):
    return " ".join([submission.problem or "", *submission.notes])


def active_markup(page):
    """The tags of a page that could run or fetch anything."""
    tags = BeautifulSoup(page, "html.parser").find_all()
    handlers = [name for tag in tags for name in tag.attrs if name.startswith("on")]
    return [tag.name for tag in tags if tag.name in ("script", "img")] + handlers


def marks(summary):
    return {mark.member.student: mark.score for mark in summary.everyone}


def mark_of(summary, student):
    [found] = [mark for mark in summary.everyone if mark.member.student == student]
    return found


def words_of(path):
    return " ".join(BeautifulSoup(path.read_bytes(), "html.parser").body.get_text().split())


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


HEADER = "student,exercise,points,comment,late\n"
CLASS = {"s001.ipynb": RIGHT, "s002.ipynb": SLIP, "s003.ipynb": b"{"}
LIST = "id,name\ns001,Éin One\ns002,Éin Two\ns003,Éin Same\ns004,Éin Same\n"
