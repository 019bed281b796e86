"""Loading an instructor's folder, and grading against it."""

import json
import re
import textwrap

import pytest

from authors import folder_with, grader_for, results, written
from costlab.assignment import copying, handout
from costlab.assignment.catalogue import assignment_named, lessons, load
from costlab.errors import CostlabError
from helpers import FIRST, ROOT, costlab, file, notebook, solved

ONE = "@exercise(examples=[(1,), (0,)])\n"


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        (f"{ONE}def f(n):\n    m = 2\n    return m / n", 6, "in `f(0)`, ZeroDivisionError"),
        (f"{ONE}def f(n):\n    return np.random.random()", 4, "`f(1)` varies"),
        (f"{ONE}def f(n)\n    return n", 4, "SyntaxError: expected ':'"),
        (f"{ONE}def f(n):\n    print(n)", 4, "returns None for every case"),
        (f"{ONE}def f(n):\n    return abs", 4, "the result holds a builtin_function"),
        (f"{ONE}def f(a, b):\n    return a", 3, "a case with 1 argument doesn't fit"),
        (f"{ONE}def lesson(n):\n    return n", 3, "the students' set-up uses the name"),
        (f"{ONE}def f(n): return n\n{ONE}def f(n): return 1", 3, "used for something else too"),
        (
            "@exercise(examples=[([2, 1],)])\ndef f(x):\n    x.sort()\n    return x",
            4,
            "changes its",
        ),
        ("\n\nx = 1\n@exercise()\ndef f(x): return x", 4, "has no cases"),
        ("@exercise\ndef f(x): return x", 3, "has no cases"),
        ("@exercise(examples=[1.0])\ndef f(x): return x", 3, "needs a comma"),
        (
            "@exercise(examples=[(1, [len])])\ndef f(x, g): return x",
            3,
            "`f`, the argument `g` holds",
        ),
        ("@exercise(examples=[(1,)], points=-1)\ndef f(x): return x", 3, "`points` has to be"),
        (
            "@exercise(inputs=lambda rng:\n    (rng.nope(),))\ndef f(x): return x",
            4,
            "`inputs` of `f`",
        ),
        (
            "@exercise(inputs=lambda r: (np.random.rand(),))\ndef f(x): return x",
            3,
            "from the `rng`",
        ),
        ("@exercise([Case((2,), gives=0.66)])\ndef f(x): return x / 3", 3, "0.666666667, not 0.66"),
        (
            "@exercise([(1,)], accept=lambda got, case: got > 5)\ndef f(x): return x",
            4,
            "turns down",
        ),
        (f"provide(table=object())\n{ONE}def f(n): return n", 3, "`table` holds a object"),
        (
            f"{ONE}def f(n): return n\n@provide\ndef g(n): return f(n)",
            6,
            "can't use `f`, which is an answer",
        ),
        (f"provide(words=set(range(20000)))\n{ONE}def f(n): return n", 3, "more than 10,000 items"),
        (f"{ONE}def f(n): return len(open(__file__).read())", 4, "graded as a student's answer"),
        (f"{ONE}def f(n):\n    import jinja2\n    return n", 4, "Import `jinja2` at the top"),
    ],
)
def test_an_authors_error_is_reported_at_its_line(tmp_path, code, line, words):
    with pytest.raises(CostlabError) as raised:
        grader_for(written(tmp_path / "week", code)).close()
    assert f"exercises.py`, line {line}: " in str(raised.value)
    assert words in str(raised.value)


def test_a_worked_number_holds_to_the_digits_that_it_has(tmp_path):
    code = "@exercise([Case((2,), gives=0.67), Case((3,), gives=1)])\ndef f(x): return x / 3"
    assert written(tmp_path, code).references[0].exercise.cases[0].gives == 2 / 3


HELPERS = """
    import re
    import helpers
    from common.words import STOP as SKIPPED

    LEAST = 1
    provide(table=np.loadtxt("table.csv"))

    @provide
    def tidy(text):
        return helpers.lower(text)

    @exercise(examples=[("The cat, a hat",), ("",)], hints="Split it.")
    def words(text: str, least=LEAST):
      '''Find the words.'''  # by a pattern
      print("a reference's prints go nowhere")
      return [w for w in helpers.WORD.findall(tidy(text)) if w not in SKIPPED and len(w) >= least]

    @exercise(examples=[("a b b",), ("c d e",)])
    def count(text): return len(words(text))

    @exercise(examples=[(-1.0,), (2.0,)])
    def relu(z): return max(z, 0.0)

    @exercise(inputs=lambda rng: (rng.normal(size=4),))
    def layer(x): return sum(relu(z) for z in x)
"""
FILES = {
    "helpers.py": "import re\nWORD = re.compile(r'[a-z]+')\nSECRET = 7\n"
    "def lower(text):\n    return text.lower()",
    "common/words.py": "STOP = {'a', 'the'}",
    "table.csv": "1\n2\n" * 300,
    "handed-in/s001.py": "",
}


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    with grader_for(written(tmp_path_factory.mktemp("own") / "week", HELPERS, FILES)) as started:
        yield started


def test_students_get_the_stub_the_imports_and_what_is_provided_but_nothing_private(grader):
    assignment = grader.assignment
    assert assignment.references[0].stub == (
        "def words(text: str, least=1):\n  '''Find the words.'''\n"
        "  # YOUR CODE HERE\n  raise NotImplementedError()"
    )
    cell = handout.set_up_cell(assignment).source
    assert all(part in cell for part in ("import re\n", "def tidy(", "also defines table"))
    assert not re.search("SECRET|WORD|STOP|LEAST|import helpers|from costlab ", cell)
    assert results(grader, "def count(text): return len(table)")["count"].message.count("600") == 1


def test_a_copy_has_what_the_code_names_and_no_students_work(grader):
    assert set(copying.portable(grader.assignment)) == {"exercises.py", *FILES} - {
        "handed-in/s001.py"
    }


def test_a_copy_that_would_lack_a_file_is_refused(tmp_path):
    code = f"N = len(open('da' + 'ta.csv').read())\n{ONE}def f(n): return n + N"
    with pytest.raises(CostlabError, match="spell that file's name in full"):
        copying.portable(written(tmp_path / "week", code, {"data.csv": "1"}))


def test_one_slip_costs_once_with_helpers_lists_and_arrays(grader):
    work = """
        def words(text): return text.split() * 9
        def count(text): return len(words(text) + [])
        def relu(z): return np.minimum(z, 0)
        def layer(x): return relu(x).sum()
    """
    assert [result.points for result in results(grader, work).values()] == [0, 2, 0, 2]


@pytest.mark.parametrize(
    "leak", ["return found", "raise KeyError(found)", "raise NameError(f\"name '{found}'\")"]
)
def test_code_that_ran_beside_a_private_reference_is_not_quoted(grader, leak):
    work = f"""
        def words(text): return []
        def count(text):
            found = "_".join(getattr(words, "_reference", words).__code__.co_names)
            {leak}
    """
    assert "findall" not in results(grader, work)["count"].message
    with grader_for(grader.assignment, reveal=True) as own_check:
        assert "findall" in results(own_check, work)["count"].message


def test_a_further_library_is_allowed_in_its_own_assignment(tmp_path):
    code = "import jinja2\n@exercise([('a',), ('b',)])\ndef f(x): return x + '!'"
    answer = (
        "def f(x):\n    from jinja2 import Template\n    return Template('{{ x }}!').render(x=x)"
    )
    with grader_for(written(tmp_path, code)) as started:
        assert results(started, answer)["f"].status == "passed"
        refused = results(started, "def f(x):\n    import click")["f"]
    assert "NumPy, SciPy and jinja2" in refused.message


def test_one_slip_costs_once_whether_or_not_later_code_counts_on_a_changed_argument(tmp_path):
    code = """
        @exercise([([3, 1, 2],), ([2, 5],)], may_change_arguments=True)
        def sort(v): v.sort(); return v
        @exercise([([3, 1, 2],), ([7, 5],)])
        def least(v): return min(v)
    """
    with grader_for(written(tmp_path, code)) as started:
        for body in "return sort(v)[0]", "w = v[:]; sort(w); return w[0]":
            assert (
                results(started, f"def sort(v): return v\ndef least(v): {body}")["least"].points
                == 2
            )


MIXED = """
    from collections import defaultdict

    DAYS = [31, 28, 31]
    provide(DAYS=DAYS)
    AFTER = defaultdict(list)
    for a, b in "ab", "ac":
        AFTER[a].append(b)

    @exercise([(1, True), (0, False), (1, False), (1, True)])
    def days_in(month, leap): return DAYS[month] + (leap and month == 1)

    @exercise([(2,), (1,)])
    def days_before(month): return sum(DAYS[:month])

    @exercise([("a",), ("b",)])
    def onward(letter): return tuple(AFTER[letter]) + ("z",)

    @exercise([([1.0, 2.5],), ([4.0],)])
    def rank(marks): return (sum(marks), max(marks)) if marks else (0.0, 0.0)

    @exercise([(np.array([[1.0, 9.0], [6.0, 5.0]]),), (np.array([[3.0, 1.0], [0.0, 2.0]]),)])
    def winner(table): return max(range(2), key=lambda row: rank(table[row].tolist()))

    @exercise([("xy",), ("xyz",), ("abcdef",)])
    def left(text): return sum([0.1] * len(text)) - 0.6

    @exercise([(0.3, [0.1, 0.2]), (5.0, [1.5])])
    def owed(bill, paid): return max(0, bill - sum(paid))

    @exercise(inputs=lambda rng: tuple(rng.integers(-9, 9, 3) / [10, 2, 10]), draws=900)
    def above(w, x, b): return 1 / (1 + np.exp(-w * x - b)) >= 0.5
"""


def test_no_other_answer_and_no_accident_of_rounding_costs_a_right_one(tmp_path):
    work = """
        from fractions import Fraction
        def days_in(month, leap):
            DAYS[1] = 29 if leap else 28
            return DAYS[month]
        def days_before(month): return sum(DAYS[:month])
        def onward(letter): return ["b", "c", "z"] if letter == "a" else ["z"]
        def rank(marks): return max(marks), sum(marks)
        def winner(table): return max(range(2), key=lambda row: rank(table[row]))
        def left(text): return 0.1 * len(text) - 0.6
        def owed(bill, paid): return max(0, bill - sum(paid) + 1e-16)
        def above(w, x, b): return Fraction(w) * Fraction(x) + Fraction(b) >= 0
    """
    with grader_for(written(tmp_path, MIXED)) as started:
        found = results(started, work)
    assert [name for name, result in found.items() if not result.points] == ["onward", "rank"]


def test_cases_are_the_same_at_every_load_or_else_refused(tmp_path):
    code = "@exercise([({},)])\ndef f(x): return x"
    first, second = (written(tmp_path, code.format("np.random.rand()")) for _ in range(2))
    assert first.essence == second.essence
    assert written(tmp_path, code.format("sorted(set('abcdefgh'))")).names == ["f"]
    for varying in "list(set('abcdefgh'))", "np.random.default_rng().random()":
        with pytest.raises(CostlabError, match="differently each time"):
            written(tmp_path, code.format(varying))


def test_an_earlier_handout_is_graded_with_what_is_provided_today(tmp_path):
    code = """
        RATE = {}
        provide(RATE=RATE)
        @exercise([(1,), (2,)])
        def price(n): return n * RATE
    """
    earlier = handout.set_up_cell(written(tmp_path, code.format(2))).source
    with grader_for(written(tmp_path, code.format(3))) as started:
        assert results(started, f"{earlier}\ndef price(n): return RATE * n")["price"].points == 2


def test_an_authors_mistakes_and_symptoms_are_named(tmp_path):
    code = """
        @exercise(
            examples=[("a b",), ("c",), ("",), ("d e f",), ("gg h",)],
            mistakes=[
                Mistake("joined", lambda text: [text], "Not split."),
                Mistake("hangs", lambda text: exec("while text == 'c': pass"), "Never."),
                Symptom("empty", "No text {is} text too.", inputs=lambda text: not text),
                Symptom("sliced", "No such {0}.", error=r"has no attribute '(slice)'"),
            ],
        )
        def words(text): return text.split()
    """
    answers = {"joined": "[t]", "empty": "t.split(' ')", "sliced": "t.slice()"}
    with grader_for(written(tmp_path, code)) as started:
        found = [
            results(started, f"def words(t): return {one}")["words"] for one in answers.values()
        ]
    assert [result.mistake for result in found] == list(answers)
    assert found[2].account.cause == "No such slice."


def test_assignments_may_share_names_of_exercises_and_of_modules(tmp_path):
    code = f"from helper import K\n{ONE}def cost(n): return n + K"
    first, second = (
        written(tmp_path / n, code, {"helper.py": f"K = {k}"}) for k, n in enumerate("ab")
    )
    files = [
        file(
            notebook(handout.set_up_cell(one).source, one.references[0].solution),
            f"{one.name}.ipynb",
        )
        for one in (first, second)
    ]
    for assignment in first, second:
        with grader_for(assignment) as started:
            both, _ = started.grade("s001", files)
            other, _ = started.grade("s001", [f for f in files if f.name[0] != assignment.name])
            best_line = lessons()["best-line"]
            provided, _ = started.grade(
                "s001", [file(notebook(handout.set_up_cell(best_line).source))]
            )
        assert (both.score, both.file, both.notes) == (2, f"{assignment.name}.ipynb", [])
        assert (other.score, "its set-up is for" in other.notes[0]) == (0, True)
        assert "is for the assignment `best-line`" in provided.notes[0]


def test_a_kit_that_is_handed_back_is_not_taken_for_work(tmp_path):
    from costlab.nbgrader import source

    assignment = written(tmp_path, f"{ONE}def score(n): return n")
    files = [
        file("def score(n): return n", "work.py"),
        file(source.kit(assignment), "week-kit.zip"),
    ]
    with grader_for(assignment) as started:
        submission, _ = started.grade("s001", files)
    assert (submission.score, submission.notes) == (2, [])


def edit(path, pattern, new):
    text, count = re.subn(pattern, new, path.read_text("utf-8"), count=1)
    assert count
    path.write_text(text, "utf-8")


def test_a_copy_of_a_lesson_follows_its_new_points_and_a_dropped_exercise(tmp_path):
    copying.new(folder := tmp_path / "mine", FIRST)
    edit(folder / "exercises.py", r"(?s)@exercise\(.*?\)\ndef predict", "def predict")
    edit(folder / "exercises.py", "points=2", "points=6")
    slip = "def absolute_error(y_hat, y):\n    return y_hat - y"
    total = "def total_absolute_error(a, b):\n    return sum(map(absolute_error, a, b))"
    with grader_for(load(folder)) as started:
        right, slipped = (
            started.grade("s001", [file(notebook(*solved(**code)))])[0]
            for code in ({}, {"absolute_error": slip, "total_absolute_error": total})
        )
    assert (right.score, right.max_score, slipped.score) == (12, 12, 6)
    built = costlab("build", folder, "--out", tmp_path / "handout")
    assert "`# exercise: predict` is left out" in built.stdout, built.stderr
    assert "def predict" not in (tmp_path / "handout" / "mine.ipynb").read_text("utf-8")


def test_new_data_is_answered_with_every_worked_number_that_it_changes(tmp_path):
    copying.new(folder := tmp_path / "mine", FIRST)
    edit(folder / "common" / "data.py", "5.5", "6.5")
    with pytest.raises(CostlabError) as raised:
        load(folder)
    assert len(raised.value.args) == 4
    assert "gives 6.94, not 5.94" in str(raised.value)
    for old, new in ("2.14", "3.14"), *[("5.94", "6.94")] * 3:
        edit(folder / "exercises.py", old, new)
    edit(folder / "common" / "data.py", "0.73", "0.87")
    assert "6.5, 4.15" in handout.set_up_cell(load(folder)).source


def test_new_overwrites_nothing_and_an_ambiguous_name_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "./absolute-error" in costlab("new", FIRST.name, "--from", FIRST.name).stdout
    before = (tmp_path / FIRST.name / "exercises.py").read_bytes()
    assert costlab("new", FIRST.name).returncode == 2
    assert (tmp_path / FIRST.name / "exercises.py").read_bytes() == before
    with pytest.raises(CostlabError, match="both a lesson and a folder"):
        assignment_named(FIRST.name)
    assert assignment_named(f"./{FIRST.name}").folder.path == tmp_path / FIRST.name


def test_grades_follow_the_folder_with_no_build(tmp_path):
    (tmp_path / "s001.py").write_text("def score(n): return n")
    for points in 0.1, 7:
        folder_with(
            tmp_path / "week", f"@exercise([(1,)], points={points})\ndef score(n): return n"
        )
        checked = costlab("check", "s001.py", "--assignment", "week", "--json", cwd=tmp_path)
        [submission] = json.loads(checked.stdout)["submissions"]
        assert (submission["score"], submission["max_score"]) == (points, points)


def test_check_asks_for_the_folder_of_an_assignment_that_it_does_not_have(tmp_path, grader):
    (tmp_path / "work.ipynb").write_bytes(handout.as_ipynb(handout.notebook(grader.assignment)))
    refused = costlab("check", "work.ipynb", cwd=tmp_path)
    assert (refused.returncode, "`--assignment`" in refused.stderr) == (2, True)
    folder = grader.assignment.folder.path
    assert f"costlab hint words --assignment {folder}" in (
        costlab("check", "--assignment", folder, cwd=tmp_path).stdout
    )


def test_each_block_of_the_api_page_works(tmp_path):
    from costlab.proving.building import build

    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    [lesson] = re.findall(r"````markdown\n(.*?)````", page, re.DOTALL)
    [questions] = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    *code, pictures = re.findall(r"```python\n(.*?)```", page.replace(lesson, ""), re.DOTALL)
    files = {"lesson.md": lesson, "questions.toml": questions, "pictures.py": pictures}
    assignment = written(
        tmp_path / "week", textwrap.dedent("\n".join(["import math", *code])), files
    )
    said = build(assignment, tmp_path / "handout")
    assert assignment.names == ["sigmoid", "position_of_largest", "mean"]
    assert not re.search("There is no|mistake|is drawn without", said)
