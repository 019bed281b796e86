"""Our two settings, and the lines that we add to a course's `nbgrader_config.py`."""

import re
from pathlib import Path

from traitlets import Bool, Integer
from traitlets.config import Configurable

FILE = "nbgrader_config.py"


class Costlab(Configurable):
    seed = Integer(None, allow_none=True, help="Chooses the hidden inputs.").tag(config=True)
    unconfined = Bool(False, help="Let students' code do anything that you can.").tag(config=True)


# Preprocessors would not do: nbgrader turns away a renamed, damaged or .py file before they run.
# And it only logs an import that fails in this file, and then runs students' code unconfined.
JUDGE = '''\
# Added by costlab.
from nbgrader.converters import Autograde, BaseConverter, NbGraderException

c = get_config()
c.Costlab.seed = {seed}  # chooses the hidden inputs: keep it from students
c.Costlab.unconfined = False  # True lets students' code do anything that you can


def autograde_with_costlab(autograde):
    """costlab's lessons go to its confined judge. Other assignments are graded as ever."""
    try:
        from costlab.nbgrader.autograde import start
    except ImportError as error:
        from glob import glob
        from pathlib import Path

        course = autograde.coursedir
        folder = course.format_path(course.source_directory, ".", course.assignment_id)
        sources = [Path(name).read_bytes() for name in glob(folder + "/*.ipynb")]
        if not sources or any(b"costlab_kit" in source for source in sources):
            message = "Nothing was graded. Install costlab beside nbgrader: %s" % error
            autograde.log.error(message)
            raise NbGraderException(message) from None
        start = BaseConverter.start
    start(autograde)


Autograde.start = autograde_with_costlab
'''
FEEDBACK = """

# Added by costlab: feedback for renamed and unreadable work, and for any student's name.
try:
    import costlab.nbgrader.feedback
except ImportError:  # the feedback is then stock nbgrader's
    pass
else:
    costlab.nbgrader.feedback.hook()
"""
EXPORT = """
# The stock export, except that work which couldn't be graded has an empty score, not a zero.
c.ExportApp.plugin_class = "costlab.nbgrader.export.Export"
"""
NEW_COURSE = """
import os

c.CourseDirectory.course_id = "{name}"
c.CourseDirectory.root = os.path.dirname(os.path.abspath(__file__))
"""
LOCAL_EXCHANGE = """\
# For trying things out. A class needs a folder outside the course that students can write to.
# Each student then sets the same `c.Exchange.root` and `c.CourseDirectory.course_id` in their own
# ~/.jupyter/nbgrader_config.py. See "Set up a real class" in costlab's docs/nbgrader.md.
c.Exchange.root = os.path.join(c.CourseDirectory.root, "exchange")
"""
# A byte order mark, `#!`, an encoding, and everything up to the last `__future__` import.
MUST_COME_FIRST = re.compile(
    rb"(\xef\xbb\xbf)?(#!.*\n)?(#.*coding[:=].*\n)?([\s\S]*^from __future__ (.*\([^)]*\))?.*\n)?",
    re.MULTILINE,
)


def add_feedback(path: Path) -> bool:
    """Whether the lines had to be added. They go last, where a fault can't unhook the judge."""
    if path.exists() and b"costlab.nbgrader.feedback" in path.read_bytes():
        return False
    with path.open("ab") as config:
        config.write(FEEDBACK.encode())
    return True
