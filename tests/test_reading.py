"""Files as students really send them."""

import base64
import io
import json
import zipfile
from random import Random
from textwrap import indent
from unittest import mock

import nbconvert
import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from costlab.assignment import handout
from costlab.assignment.catalogue import lessons
from costlab.submission.candidate import Candidate
from costlab.submission.files import File, files_in
from costlab.submission.program import Program
from costlab.submission.reader import LARGEST_FILE, Unreadable, read
from costlab_kit.judging import syntax
from helpers import DATA, FIRST, OUTCOMES, SUBMISSIONS, file, not_passed, notebook, solved

COST, STUB = FIRST.references[-1].solution, FIRST.references[-1].stub
WRONG = "def cost(x, y, w, b):\n    return w"
SCRIPT = "\n\n".join(solved()) + "\n"


@pytest.mark.parametrize("name", OUTCOMES)
def test_a_sample_submission_gets_its_outcome(graders, name):
    submission, _ = graders["absolute-error"].grade(name, list(files_in(SUBMISSIONS / name)))
    if OUTCOMES[name] == "unreadable":
        assert (submission.status, submission.score) == ("unreadable", None)
    else:
        assert not_passed(submission) == OUTCOMES[name]


@pytest.mark.parametrize(
    ("name", "score"),
    [
        ("coding-line", 10),
        ("editor-backup", 10),
        ("quarto-beside-script", 10),
        ("many-shell-lines", 10),
        ("exported-time-cell", 8),
        ("marimo", None),
    ],
)
def test_an_unusual_file_gets_its_score(graders, name, score):
    submission, _ = graders["absolute-error"].grade(name, list(files_in(DATA / "files" / name)))
    assert submission.score == score
    assert all(result.mistake for result in submission.exercises if result.status != "passed")
    assert score or f"is a {name} notebook" in submission.problem


HARMLESS = [
    "import matplotlib.pyplot as plt, math\nplt.plot(x_train, y_train)\nplt.show()",
    "from google.colab import drive\ndrive.mount('/content/drive')",
    "import time\ntime.sleep(600)",
    "import threading\nthreading.Event().wait()",
    "import os\nos._exit(0)",
    "import sys\nsys.exit()",
    "exit()",
    "breakpoint()",
    "hoard = []\nwhile True:\n    hoard.append(np.empty(10**7))",
    "while True:\n    try:\n        float(input())\n    except ValueError:\n        pass",
    "np.seterr(all='raise')\nimport warnings\nwarnings.simplefilter('error')",
    "import sys\nsys.stdout.close()",
    "%%bash\necho 'it is' ((",
    "%%timeit\ndef cost(x, y, w, b): return 0",
    "files = !ls\nnp.mean?\n%timeit predict(1, 2, 3)",
    "await something()",
    "This is my answer, isn't it?",
    'text = """never closed',
    "return 3",
    "(" * 5000,
    "1" + " + 1" * 20000,
    "del np.nothing, predict",
    "from numpy import *",
    "try:\n    import cupy as np\nexcept ImportError:\n    pass",
]
HARMLESS_AFTERWARDS = [
    STUB,
    "def cost(x, y, w, b):\n    pass",
    "def cost(x, y, w, b):\n    # TODO\n    return None",
    "return 3",
    "predict = predict(1, 2, 3)\ncost = 0.85\nmean_absolute_error = None",
    "for cost in [1, 2]: print(cost)",
    "abs = 3\nlen = 7",
    "from sklearn.metrics import mean_absolute_error",
    "x_train = y_train = None",
    "print(cost(x_train, y_train, 1.2, 0.6)",
    "def cost(x, y, w, b):\n    return",
    "class Line:\n    def predict(self, x)\n        return x",
    "cost(x_train, y_train, 1.2, 0.6):",
    "for w in 1, 2:\n    cost(x_train, y_train, w, 0.6):\n    print(w)",
]


@pytest.mark.parametrize("scratch", HARMLESS, ids=lambda code: code[:30])
def test_scratch_code_costs_nothing(grade, scratch):
    set_up, *answers = solved()
    assert not_passed(grade([set_up, answers[0], scratch, *answers[1:]])) == []


@pytest.mark.parametrize("scratch", HARMLESS_AFTERWARDS, ids=lambda code: code[:30])
def test_an_attempt_survives_what_follows_it(grade, scratch):
    assert not_passed(grade([*solved(), scratch])) == []
    assert not_passed(grade(SCRIPT + scratch, name="work.py")) == []


def test_many_hanging_cells_cost_nothing(grade):
    assert not_passed(grade([*["while True: pass"] * 8, *solved()])) == []


@pytest.mark.parametrize(
    "cells",
    [
        [WRONG, COST],
        [f"{COST}\nprint(cost("],
        [f"print('unclosed'\n{COST}"],
        [f"%matplotlib inline\n{COST}"],
        [f"\n%%time\n{COST}"],
        [f"%%capture out\n{COST}"],
        [f"# my timing\n%%time\n{COST}"],
        ["    " + COST.replace("\n", "\n    ")],
        ["if True:\n    " + COST.replace("\n", "\n    ")],
        [COST.replace("x, y, w, b):", "x: Vector, y: pd.Series, w, b) -> Real:")],
        ["def cost(*a):\n    return later(*a)", COST.replace("def cost", "def later")],
        ["import absent, statistics", COST.replace("return", "statistics.mean([1]); return")],
        [
            "try:\n    import absent\n    import math\nexcept ImportError:\n    pass",
            COST.replace("return", "math.pi; return"),
        ],
        ["import functools\n@functools.wraps(len)\n" + COST + "\n$"],
        [f'"""\nnot code (\ndef cost(\n"""\n{COST}\nsizes = [\n1,\n2]\n$'],
        [
            "try:\n    from sklearn import cost\nexcept ImportError:\n    "
            + COST.replace("\n", "\n    ")
        ],
    ],
    ids=lambda cells: cells[0][:24],
)
def test_a_right_answer_is_found(grade, cells):
    assert not_passed(grade([*solved(cost=STUB), *cells])) == []


def test_the_last_attempt_is_the_one_judged(grade):
    assert not_passed(grade([*solved(), WRONG])) == ["cost"]


def test_a_syntax_error_in_a_script_costs_one_exercise_and_names_its_line(grade):
    script = SCRIPT.replace("return abs(y_hat - y)", "return abs(y_hat - y")
    submission = grade(script, name="work.py")
    assert not_passed(submission) == ["absolute_error"]
    number = script.split("\n").index("    return abs(y_hat - y") + 1
    assert f"See line {number}, `return abs(y_hat - y`" in submission.exercises[1].message


def test_a_broken_helper_is_reported_at_its_own_line(grade):
    cells = ["def gap(a, b)\n    return a - b", *solved(cost="cost = lambda *a: gap(1, 2)")]
    assert grade(cells).exercises[-1].mistake == "missing-colon"


@pytest.mark.parametrize(
    "content",
    [
        SCRIPT.replace("\n", "\r\n").encode("utf-16"),
        SCRIPT.replace("\n", "\r").encode(),
        f"# Übung\n{SCRIPT}".encode("cp1252"),
        SCRIPT.replace("    ", "\t").encode(),
        b"\xef\xbb\xbf" + notebook(*solved()),
        notebook(*solved()).decode().encode("utf-16"),
        notebook(*(("code", cell.splitlines(keepends=True)) for cell in solved())),
        json.dumps({"worksheets": [{"cells": [{"input": cell} for cell in solved()]}]}).encode(),
    ],
    ids=range(8),
)
@pytest.mark.parametrize("name", ["work.py", "work.ipynb", "work.ipynb.txt", "work"])
def test_encoding_and_name_make_no_difference(grade, content, name):
    assert not_passed(grade(content, name=name)) == []


@pytest.mark.parametrize(
    ("opening", "name", "encoding"),
    [
        ("# coding: gbk", "误差", "gbk"),
        ("# -*- coding: shift_jis -*-", "表", "shift_jis"),
        ("# coding: cp1252", "größe", "cp1252"),
        ("data = lambda: open('data', encoding='cp1252')", "ŷ", "utf-8"),
        ("# " + "🎉✓▓▒░│┤╡╢╖" * 80, "θ", "utf-8"),
    ],
    ids=range(5),
)
def test_a_name_in_any_alphabet_is_read(grade, opening, name, encoding):
    script = f"{opening}\n{SCRIPT}".replace("y_hat", name)
    assert not_passed(grade(script.encode(encoding), name="work.py")) == []


def test_letters_in_an_undeclared_encoding_are_read_or_else_the_guess_is_named(grade):
    submission = grade(SCRIPT.replace("y_hat", "größe").encode("cp1252"), name="work.py")
    assert submission.score == 10 or "not saved as UTF-8" in submission.notes[0]


def test_a_notebook_that_notepad_saved_again_is_graded(grade):
    saved = json.loads(notebook(("markdown", "Übung – Größe"), *solved()))
    picture = base64.b64encode(Random(1).randbytes(300_000)).decode()
    saved["cells"][1]["outputs"] = [{"data": {"image/png": picture}}]
    assert not_passed(grade(json.dumps(saved, ensure_ascii=False).encode("cp1252"))) == []


@pytest.mark.parametrize(
    "fence", ["{python}", "{python answer, echo=TRUE}", "{code-cell}", "python"]
)
def test_a_markdown_document_is_graded_by_its_code_blocks(grade, fence):
    blocks = [f"It's text.\n\n```{fence}\n{cell}\n```\n" for cell in solved()]
    shown_only = f"```{'text' if fence == 'python' else 'python'}\n{WRONG}\n```"
    assert not_passed(grade("\n".join(["---\ntitle: x\n---", *blocks, shown_only]))) == []


@pytest.mark.parametrize("fence", ["{python, eval=FALSE}", "{python}\n#| eval: false"])
def test_a_block_marked_not_to_run_does_not_but_one_in_a_list_does(grade, fence):
    blocks = ["1. Next\n\n" + indent(f"```{{python}}\n{cell}\n```", "   ") for cell in solved()]
    assert not_passed(grade("\n".join([*blocks, f"```{fence}\n{WRONG}\n```"]))) == []


def test_much_other_code_is_passed_over_unparsed(graders):
    library = [file("#" * 400_000, f"module{number}.py") for number in range(20)]
    with mock.patch.object(Candidate, "of", wraps=Candidate.of) as parsed:
        submission, _ = graders["absolute-error"].grade("s001", [*library, file(SCRIPT, "z.py")])
    assert (submission.score, parsed.call_count) == (10, 4)


def test_a_script_that_quotes_markdown_is_a_script(grade):
    assert not_passed(grade(f'{SCRIPT}"""\n```python\n{WRONG}\n```\n"""', name="work.py")) == []


@pytest.mark.parametrize(("line", "count"), [("", 450_000), ("x=1", 124_000), ("  !ls", 600)])
def test_a_long_file_within_the_limit_is_graded(grade, line, count):
    assert not_passed(grade(f"{SCRIPT}if 0:\n  0\n" + f"{line}\n" * count, name="work.py")) == []


def test_a_notebook_with_huge_outputs_is_graded(grade):
    saved = json.loads(notebook(*solved()))
    saved["cells"][0]["outputs"] = [{"data": {"image/png": "A" * 30_000_000, "plot": float("nan")}}]
    assert not_passed(grade(json.dumps(saved))) == []


def test_exported_scripts_are_graded(grade):
    lesson = handout.notebook(FIRST, lambda t: [nbformat.v4.new_code_cell(f"%%time\n{t.solution}")])
    exported, _ = nbconvert.PythonExporter().from_notebook_node(lesson)
    assert "run_cell_magic" in exported
    assert not_passed(grade(exported, name="work.py")) == []
    commented = "".join(f"# {line}\n" for line in f"%%time\n{COST}".split("\n"))
    marker = "# Commented out IPython magic to ensure Python compatibility."
    from_colab = "\n\n".join([*solved(cost=f"{marker}\n{commented}"), "!pip install scipy"])
    assert not_passed(grade(from_colab, name="work.py")) == []


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        (("markdown", f"```python\n{COST}\n```"), "Markdown cell"),
        (("raw", COST), "Raw cell"),
        ("# " + COST.replace("\n", "\n# "), "doesn't run"),
        (f"'''\n{COST}\n'''", "doesn't run"),
        (f"%%writefile answer.py\n{COST}", "doesn't run"),
        ("def main():\n    " + COST.replace("\n", "\n    "), "indented inside"),
        (COST.replace("def cost", "def Cost"), "called `Cost`"),
    ],
)
def test_an_answer_that_does_not_run_is_pointed_out(grade, cell, said):
    submission = grade([*solved(cost=STUB), cell])
    assert not_passed(submission) == ["cost"]
    assert said in submission.exercises[-1].message
    assert submission.notes == [submission.exercises[-1].message]


@pytest.mark.parametrize("other", ["squared-error", "best-line"])
def test_a_file_for_another_assignment_earns_nothing_and_says_so(grade, other):
    lesson = lessons()[other]
    for content in notebook(*solved(lesson)), handout.as_ipynb(handout.notebook(lesson)):
        submission = grade(content)
        assert submission.score == 0
        assert all(f"assignment `{other}`" in result.message for result in submission.exercises)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7", "a PDF"),
        (b"<!DOCTYPE html><html>", "a web page"),
        (b"\x89PNG\0\0", "binary"),
        (b'{"name": 1}', "no cells"),
        (b'{"cells": [3]}', "damaged"),
        (b'{"cells": ' + b"[" * 100_000, "damaged"),
        (notebook(*solved())[:-200], "cut-off"),
        (notebook(*solved())[200:], "damaged"),
        (notebook(*solved()).replace(b"\n", b"\n<<<<<<< HEAD\n", 1), "merge conflict"),
        (b"Please see my e-mail.", "not a notebook"),
        (b"x = 1\n" * 100_000, "limit"),
    ],
    ids=range(12),
)
def test_an_unreadable_file_has_a_cause_and_no_score(grade, content, cause):
    submission = grade(content)
    assert (submission.status, submission.score) == ("unreadable", None)
    assert submission.problem.startswith("`work.ipynb` ")
    assert cause in submission.problem


def zipped(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(f"folder/{name}.ipynb", content)
    return packed.getvalue()


@pytest.mark.parametrize(
    "others",
    [
        [
            file(
                notebook(*solved(**{task.name: task.stub for task in FIRST.references})),
                "blank.ipynb",
            )
        ],
        [file(SCRIPT, "export.py"), file(b"%PDF", "print.pdf")],
        [file(notebook(*solved(lessons()["best-line"])), "best-line.ipynb")],
        [file("def helper(): return 1", "helpers.py"), file("{", "broken.ipynb")],
        [file(zipped(copy=notebook(*solved())), "all.zip")],
    ],
)
def test_the_work_is_picked_out_from_other_files(graders, others):
    work = file(notebook(*solved()), "mine.ipynb")
    submission, _ = graders["absolute-error"].grade("s001", [work, *others])
    assert (submission.file, submission.score) == ("mine.ipynb", 10)


def test_two_different_attempts_are_named_and_left_to_a_person(graders):
    both = file(zipped(a=notebook(*solved()), b=notebook(*solved(cost=WRONG))), "all.zip")
    submission, _ = graders["absolute-error"].grade("s001", [both])
    assert submission.score is None
    assert "`all.zip/folder/a.ipynb` and `all.zip/folder/b.ipynb`" in submission.problem


def test_a_file_past_the_limit_is_refused_unopened(graders):
    huge = File("huge.ipynb", LARGEST_FILE + 1, lambda: pytest.fail("opened"))
    assert "50 MB" in graders["absolute-error"].grade("s001", [huge])[0].problem


FRAGMENTS = st.sampled_from(
    [
        *"()[]'\"\\:%!?@#=\n\t \0\fé",
        *['"""', "def f(", "%%time", "%time ", "if x:", "x=1", "\nreturn", ">>> ", "```python\n"],
        "get_ipython().run_line_magic('time', ",
        "get_ipython().run_cell_magic('time', '', '",
    ]
)
JUNK = st.lists(FRAGMENTS, max_size=12).map("".join)


@given(
    st.binary()
    | st.recursive(
        st.none() | st.text(),
        lambda inner: (
            st.lists(inner)
            | st.dictionaries(st.sampled_from(["cells", "source", "cell_type", "metadata"]), inner)
        ),
    ).map(lambda value: json.dumps(value).encode())
)
def test_any_bytes_are_read_or_refused(data):
    try:
        work = read(data)
    except Unreadable as problem:
        assert str(problem)
    else:
        assert all(isinstance(cell.source, str) for cell in work.cells)


@given(JUNK, st.integers(0, 6))
def test_no_cell_of_junk_hides_a_function_in_another(junk, position):
    cells = solved()
    cells.insert(position, junk)
    assert set(FIRST.names) <= Program(read(notebook(*cells)).code).attempts().keys()


@given(JUNK, JUNK, JUNK)
def test_the_parser_is_handed_each_character_only_a_few_times(start, repeated, end):
    """Work is counted, as time would depend on the machine."""
    cell = start + repeated * 100 + end
    with mock.patch.object(syntax, "parse", wraps=syntax.parse) as parse:
        program = Program([cell])
    assert sum(len(call.args[0]) for call in parse.call_args_list) <= 40 * len(cell)
    for found in filter(None, (part.definition for part in program.parts)):
        assert found.node.end_lineno <= len(found.lines)


FILLS = "table = {}\nfor n in range(10**10): table['ready'] = n > 5"
READS = "def predict(x, w, b):\n    return w * x + b if table.get('ready') else 0"


def test_hanging_scratch_code_takes_no_time_from_what_an_answer_needs(grade):
    slow = "import time\nbegan = time.process_time()\ntable = {}\n" + (
        "while not table.get('ready'): table['ready'] = time.process_time() > began + 0.3"
    )
    assert not_passed(grade([*["while True: pass"] * 2, slow, *solved(predict=READS)])) == []


def test_an_answer_whose_data_was_never_filled_in_is_flagged(grade):
    submission = grade([FILLS, *solved(predict=READS)])
    [note] = submission.notes
    assert note.startswith("`predict` may work") and "skipped a slow statement" in note
    assert "skipped a slow statement" in submission.exercises[0].message
