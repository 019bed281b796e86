# Added by costlab.
from nbgrader.converters import Autograde, BaseConverter, NbGraderException

c = get_config()
c.Costlab.seed = 7  # chooses the hidden inputs: keep it from students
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

# The stock export, except that work which couldn't be graded has an empty score, not a zero.
c.ExportApp.plugin_class = "costlab.nbgrader.export.Export"

import os

c.CourseDirectory.course_id = "stats101"
c.CourseDirectory.root = os.path.dirname(os.path.abspath(__file__))
# For trying things out. A class needs a folder outside the course that students can write to.
c.Exchange.root = os.path.join(c.CourseDirectory.root, "exchange")

