import sys

from otter.test_files import test_case

if "costlab_kit.zip" not in sys.path:
    sys.path.append("costlab_kit.zip")
from costlab_kit import Lesson

OK_FORMAT = False
name = "predict"
points = 2.0


@test_case(name="practice cases")
def test_practice_cases(env):
    result = Lesson("absolute-error", env).result(name)
    assert result.status == "passed", result.message
