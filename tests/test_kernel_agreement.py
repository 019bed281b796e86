"""What passes the notebook's check passes grading, or else the grader owns up to its part."""

import json
import subprocess
import sys
import textwrap
import tomllib
from itertools import compress
from random import Random

import pytest

from costlab.assignment.catalogue import lessons
from helpers import DATA, FIRST, ROOT, not_passed, notebook, solved

HABITS = tomllib.loads((DATA / "kernel-habits.toml").read_text("utf-8"))["answer"]
CHECK = 'lesson.check("predict")'
SET_UP = f"""from costlab_kit import Lesson
{FIRST.set_up.shown}
lesson = Lesson('absolute-error', globals())"""
PREDICT = "def predict(x, w, b):\n    return ONE * w * x + b"
BY_MODULE = "import math as m\ndef predict(x, w, b):\n    return m.fsum([w * x, b])"

# Ways to give `predict` what it needs, with {} for 1 or for a wrong number.
SETTINGS = [
    "ONE = {}",
    "%time ONE = {}",
    "ONE = %time {}",
    "from fractions import Fraction as m\nONE = float(m({}))",
    "from pylab import *\nONE = mean([{}])",
    "%pylab inline\nONE = sqrt({} ** 2)",
    "from matplotlib.pyplot import *\nif True:\n    close(figure())\n    ONE = {}",
    "import dataclasses, typing\n@dataclasses.dataclass\nclass C:\n"
    "    kind: typing.ClassVar[int] = 0\n    one: float\nONE = C({}).one",
    "def f(a: {}): pass\nONE = f.__annotations__['a']",
    "from __future__ import annotations\ndef f(a: {}): pass\nONE = eval(f.__annotations__['a'])",
    "import pickle\nclass C: one = {}\nONE = pickle.loads(pickle.dumps(C())).one",
    "try:\n    import cupy as np\n    ONE = np.x\nexcept ImportError:\n    ONE = np.float64({})",
    "def f():\n    from matplotlib import pyplot as p\n    p.close()\n    return {}\nONE = f()",
    "SIZES = [{}]\nONE = SIZES[0]",
    "ONE = np.array({}.0)",
]
FUNCTIONS = [
    PREDICT,
    "predict = lambda x, w, b: ONE * w * x + b",
    "def line(x, w, b):\n    return sum([ONE * w * x, b])\npredict = line",
    "def predict(x, w, b):\n    return later(x, w) + b\ndef later(x, w):\n    return ONE * w * x",
    "def predict(x, w, b):\n    rise = %time ONE * w * x\n    %pwd\n    return rise + b",
    "def predict(x, w, b):\n    return (ONE * w * x + b + 0 * (7\n% 2\n!= 3))",
    'def predict(x, w, b):\n    """\n%%time\n!it\'s (\n"""\n    return ONE * w * x + b\n%pwd',
    f"from ipywidgets import interact\n@interact(x=1.0, w=1.0, b=0.0)\n{PREDICT}",
    f"import functools\n@functools.lru_cache(\nmaxsize=None)\n{PREDICT}\n!true it's",
    "import math as later\ndef predict(x, w, b):\n    return later.fsum([ONE * w * x, b])",
    f"{PREDICT}\npredict = np.vectorize(predict)",
]
AROUND_A_CELL = ["{}"] * 4 + [
    "%%time\n{}",
    "\n%%capture\n{}",
    "%matplotlib inline\n{}",
    "{}\n1 / 0",
]
AROUND_A_BLOCK = [
    "",
    "if __name__ == '__main__':",
    "import matplotlib.pyplot as plt\nwith plt.style.context('ggplot'):",
    "import matplotlib.pyplot as plt\nfor _ in range(2):\n    [line] = plt.plot([1]); plt.close()",
    "if True:\n    from matplotlib.figure import Figure\n    a, (b, c) = Figure().subplots(2, 2)"
    "\n    b.set_xlim(0, c.get_xlim()[1] + 1)",
    "try:\n    import matplotlib\nexcept ImportError:\n    pass\nelse:",
]
SCRATCH = [
    "ONE = 3",
    "ONE *= 3",
    "ONE = 1",
    "del ONE",
    "sum = 0",
    "later = None",
    "def later(): pass",
    "from numpy import *",
    "1 / 0\nONE = 3",
    "ONE = 3\nprint(ONE",
    "import absent\nONE = 3",
    "%%script false --no-raise-error\nONE = 3",
    "%%timeit -n 1 -r 1\nONE = 3",
    "%timeit -n 1 -r 1 ONE = 3",
    "predict = predict(1, 2, 3)",
    "files = !true\nnp.mean?",
]


def random_work(random, one=1):
    def cell(code):
        opening = random.choice(AROUND_A_BLOCK)
        if opening and not any(part in code for part in ("__future__", '"""', "%pylab")):
            code = f"{opening}\n{textwrap.indent(code, '    ')}"
        return random.choice(AROUND_A_CELL).format(code)

    def scratch():
        return random.sample(SCRATCH, random.randint(0, 2))

    setting, function = cell(random.choice(SETTINGS).format(one)), cell(random.choice(FUNCTIONS))
    before_check = scratch() if random.random() < 0.3 else []
    return [SET_UP, setting, *scratch(), function, *before_check, CHECK, *scratch()]


def passes_in_a_kernel(works):
    command = [sys.executable, ROOT / "tests" / "real_ipython.py"]
    done = subprocess.run(command, input=json.dumps(works), stdout=subprocess.PIPE, text=True)
    return ["predict: passed" in printed for printed in json.loads(done.stdout.splitlines()[-1])]


def test_grading_agrees_with_real_ipython(grade):
    right = [random_work(Random(seed)) for seed in range(100)]
    wrong = [random_work(Random(seed), one=2) for seed in range(100, 130)]
    wrong = [work for work in wrong if "ONE = 1" not in work]
    in_kernel = passes_in_a_kernel(right + wrong)
    assert 50 < sum(in_kernel) < len(right)
    assert not any(in_kernel[len(right) :])
    for work in compress(right, in_kernel):
        assert grade(work).exercises[0].status == "passed", work
    for work in wrong:
        assert grade(work).exercises[0].points == 0, work


@pytest.mark.parametrize("habit", HABITS, ids=lambda habit: habit["id"])
def test_a_right_answer_passes_or_is_flagged(grade, habit):
    assignment, cells = lessons()[habit["assignment"]], []
    for task in assignment.references:
        cells += habit["cells"] if task.name == habit["exercise"] else [task.solution]
    submission = grade([assignment.set_up.shown, *cells], assignment.name)
    if not_passed(submission):
        assert habit["verdict"] == "right-or-flagged"
        assert not_passed(submission) == [habit["exercise"]]
        assert habit["exercise"] in submission.notes[0]


@pytest.mark.parametrize(
    ("cells", "passes"),
    [
        (["ONE = 1", PREDICT, "ONE = 2"], True),
        ([PREDICT, "ONE = 1"], True),
        ([f"{PREDICT}\nONE = 1", "ONE = 2"], True),
        ([PREDICT, "ONE = 1", CHECK, "ONE = 2"], True),
        (["ONE = np.ones(())", PREDICT, "ONE += 1"], True),
        (["ONE = 1", PREDICT, "import functools\npredict = functools.partial(predict, 1)"], True),
        (["ONE = 1", PREDICT, "from math import hypot as predict"], True),
        (["ONE = 1", PREDICT, "predict = np.poly1d([1, 2])"], True),
        ([PREDICT, "ONE = 1", "for name in ['predict']: lesson.check(name)", "ONE = 2"], True),
        (["ONE = 1", "print(misspelt)\nONE = 2", PREDICT], True),
        (["abs = 0", "%reset -f", "ONE = abs(1)", PREDICT], True),
        (["abs = 0", "%xdel abs", "ONE = abs(1)", PREDICT], True),
        (["import sys\nONE = sys.stdout.encoding.count('utf')", PREDICT], True),
        ([BY_MODULE, "m = 7"], True),
        ([BY_MODULE, "import cmath as m"], True),
        ([BY_MODULE, "m.fsum = max"], True),
        ([BY_MODULE, "for m in range(3): pass"], True),
        ([BY_MODULE, "def f():\n    global m\n    m = 7", "f()"], True),
        ([BY_MODULE, "globals().update(m=7)"], True),
        ([BY_MODULE, "try:\n    1 / 0\nexcept Exception as m:\n    pass"], True),
        ([PREDICT, "ONE = 2", "ONE = 1", "ONE = 3"], False),
        (["ONE = 1", PREDICT, CHECK, "ONE = 2", PREDICT], False),
        (["ONE = 1", PREDICT, "class P:\n    __call__ = lambda *a: 0", "predict = P()"], False),
        (["ONE = 1", PREDICT, CHECK, "def other(x, w, b): return x", "predict = other"], False),
        (["ONE = 1", PREDICT, CHECK, "if True:\n    def predict(x, w, b): return x"], False),
    ],
)
def test_the_last_attempt_has_to_be_right_at_the_end_or_when_it_was_written(grade, cells, passes):
    assert (grade(cells).exercises[0].status == "passed") == passes


def test_the_slip_is_diagnosed_and_not_the_name_that_was_reused_later(grade):
    slip = "import math as m\ndef absolute_error(y_hat, y):\n    return m.fabs(y_hat - y) ** 2"
    result = grade([*solved(absolute_error=slip), "m = 7"]).exercises[1]
    assert result.mistake == "squared-not-absolute"


needs_old_python = pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python can run it")


@pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
@pytest.mark.parametrize(
    ("setting", "said", "noted"),
    [
        ("ONE = np.loadtxt('one.txt')", "can't open files", "confinement"),
        ("with open('log', 'w') as log:\n    ONE = 1", "can't open files", "confinement"),
        (
            "import tempfile\nfolder = tempfile.mkdtemp()\nONE = bool(folder)",
            "files",
            "confinement",
        ),
        ("import asyncio\nONE = await asyncio.sleep(0, 1)", "event loop", "confinement"),
        ("import pandas as pd\nONE = pd.Series([1]).sum()", "`pandas` can't", "a library"),
        ("import pandas as pd\nONE = float(pd.Series([1]).sum())", "`pandas` can't", "a library"),
        ("import pandas as pd\nONE = len(pd.Series([1]))", "`pandas` can't", "a library"),
        ("import attrs\nclass C(attrs.X): 0\nONE = C(one=1).one", "`attrs` can't", "a library"),
        ("ONE = Out[1]", "`IPython` can't", "a library"),
        ("# %time ONE = 1", "doesn't run `# %time`", "doesn't run"),
        ("ONE = np.ones(10**8)[0]", "more time or memory", "past the limit"),
        ("%run constants.py", "doesn't run `%run`", "doesn't run `%run`"),
        *(
            pytest.param(code, "Python 3.12 or later", "newer Python", marks=needs_old_python)
            for code in (
                "import math\nONE = math.sumprod([1], [1])",
                "def same[T](a: T): return a\nONE = same(1)",
                "ONE = int(f'{ {'a': 1}['a'] }')",
                "ONE = len(f\"{'\\n'}\")",
            )
        ),
    ],
)
def test_where_the_grader_is_the_cause_both_people_are_told(grade, setting, said, noted):
    submission = grade([FIRST.set_up.shown, setting, PREDICT])
    assert said in submission.exercises[0].message
    [note] = submission.notes
    assert "`predict`" in note
    assert noted in note


def test_a_notebook_from_a_newer_python_is_pointed_out_but_an_ordinary_slip_is_not(grade):
    work = json.loads(notebook("import math\ndef predict(x, w, b):\n    return math.line(x, w, b)"))
    assert grade(json.dumps(work)).notes == []
    work["metadata"]["language_info"] = {"name": "python", "version": "3.99.1"}
    submission = grade(json.dumps(work))
    assert "ran on Python 3.99" in submission.notes[0]
    assert "ran on Python 3.99" in submission.exercises[0].message
    assert grade(['def predict(x, w, b):\n    print(f"{x", "b")\n    return x']).notes == []
