"""Who the students are: course sites' downloads, folders and zips."""

import re
import tomllib
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classes import BLANK, RIGHT, SLIP, lay_out, packed, said, scores, zipped
from costlab.assignment.catalogue import lessons
from costlab.classroom import finding, judging, roster
from costlab.classroom.layout import Layout, Unclear
from costlab.errors import CostlabError
from helpers import DATA, FIRST, notebook, solved

CLASSES = tomllib.loads((DATA / "classes.toml").read_text("utf-8"))
TYPED = FIRST.references[0].solution
CONTENTS = {"right": RIGHT, "slip": SLIP, "blank": BLANK, "other": b"Not code."}


@pytest.fixture
def graded(graders, tmp_path):
    def rows(*paths, layout=None):
        students, _ = roster.roster(paths, FIRST, tmp_path / "out", layout and Layout(layout))
        return {one.id: judging.judge(graders[FIRST.name], one) for one in students}

    return rows


@pytest.fixture
def given_paths(tmp_path):
    """Lays the files out, and returns all that is at the top."""
    return lambda files: sorted(lay_out(tmp_path / "top", files).iterdir())


@pytest.fixture(params=["zip", "folder", "zipped folder"])
def download(request, tmp_path):
    if request.param == "folder":
        return lambda files: lay_out(tmp_path / "download", files)
    top = "class/" if request.param == "zipped folder" else ""
    return lambda files: zipped(tmp_path / "all.zip", {top + n: c for n, c in files.items()})


def test_canvas(graded, download):
    found = graded(
        download(
            {
                "s001_1001_5001_absolute-error.ipynb": RIGHT,
                "s001_1001_5009_absolute-error (1).ipynb": SLIP,
                "s_é_2_LATE_1002_5002_week_1_2_work.ipynb": SLIP,
                "s003_1003_5003_a.ipynb": RIGHT,
                "s003_1003_5004_a.pdf": b"%PDF",
                "s003_1004_5005_a.ipynb": SLIP,
                "LATE_anon_x7Kq_5006_a.ipynb": RIGHT,
            }
        )
    )
    assert {k: (one.score, one.site_id, one.late) for k, one in found.items()} == {
        "s001": (10, "1001", False),
        "s_é_2": (8, "1002", True),
        "s003 (1003)": (10, "1003", False),
        "s003 (1004)": (8, "1004", False),
        "anon_x7Kq": (10, "x7Kq", True),
    }
    assert "s001_1001_5009_absolute-error (1).ipynb" in found["s001"].notes[0]
    assert "s003_1004_5005_a.ipynb" in found["s003 (1003)"].notes[0]


def test_which_of_a_students_canvas_uploads_counts(graded, download):
    other = notebook(*solved(lessons()["squared-error"]))
    uploads = {
        "s001_1001_5001_lab-1.ipynb": RIGHT,
        "s001_1001_5002_lab-2.ipynb": other,
        "s002_1002_5003_work.ipynb": SLIP,
        "s002_1002_5004_Copy of work (1).ipynb": RIGHT,
        "s003_1003_5005_first.ipynb": SLIP,
        "s003_LATE_1003_5006_second.ipynb": RIGHT,
        "s004_1004_5007_work.ipynb": RIGHT,
        "s004_LATE_1004_5008_work.pdf": b"%PDF",
        "s005_1005_5009_one.ipynb": RIGHT,
        "s005_1005_5010_another.ipynb": SLIP,
        "s006_LATE_1006_link.html": b"<a>",
    }
    found = graded(download(uploads))
    assert list(scores(found).values()) == [10, None, 10, 10, None, None]
    assert [student for student, one in found.items() if one.late] == ["s003", "s006"]


@pytest.mark.parametrize("pattern", ["hw_1_2023100{}_s.ipynb", "lab_2026_100{}_work.ipynb"])
def test_names_that_only_look_like_canvas_are_not_merged(graded, download, pattern):
    assert len(graded(download({pattern.format(number): RIGHT for number in range(3)}))) == 3


def test_students_own_zips_keep_their_names(graded, tmp_path):
    contents = [["absolute-error.ipynb", "best-line.py"], ["folder/work.ipynb"]]
    zips = [
        zipped(tmp_path / f"s00{number}.zip", dict(zip(names, [RIGHT, b"1"], strict=False)))
        for number, names in enumerate(contents, start=1)
    ]
    assert scores(graded(*zips)) == {"s001": 10, "s002": 10}


def test_moodle(graded, download):
    found = graded(
        download(
            {
                "S001 Ñ_11_assignsubmission_file_/work.ipynb": RIGHT,
                "S002 A_B_12_assignsubmission_file/work.ipynb": SLIP,
                "S003_13_assignsubmission_file_work.ipynb": RIGHT,
                "S003_13_assignsubmission_onlinetext_/onlinetext.html": b"<p>",
                "S004_14_assignsubmission_onlinetext_/onlinetext.html": b"<p>",
            }
        )
    )
    assert {k: (one.score, one.site_id, one.name) for k, one in found.items()} == {
        "S001 Ñ": (10, "11", "S001 Ñ"),
        "S002 A_B": (8, "12", "S002 A_B"),
        "S003": (10, "13", "S003"),
        "S004": (None, "14", "S004"),
    }


def test_blackboard(graded, download):
    found = graded(
        download(
            {
                "Lab_1_s_001_attempt_2026-10-01-09-00-00.txt": b"Name: S001 A (s_001)\r\n",
                "Lab_1_s_001_attempt_2026-10-01-09-00-00_first.ipynb": RIGHT,
                "Lab_1_s_001_attempt_2026-10-02-08-00-00_second.ipynb": SLIP,
                "Lab_1_s002_attempt_2026-10-01-09-00-00_work.ipynb": RIGHT,
                "Lab_1_s002_attempt_2026-10-03-09-00-00.txt": b"Only a comment.",
                "Lab_1_s003_attempt_2026-10-01-09-00-00.txt": b"No files were attached.",
            }
        )
    )
    assert scores(found) == {"s_001": 8, "s002": 10, "s003": None}
    assert found["s_001"].name == "S001 A"


def test_a_plain_class_loses_and_merges_nobody(graded, download):
    found = graded(
        download(
            {
                "s001.ipynb": RIGHT,
                "s001.pdf": b"%PDF",
                "s002.ipynb": RIGHT,
                "S002/deep/work.ipynb": SLIP,
                "s003.docx": b"PK\3\4",
                "s004/.DS_Store": b"",
                "hw_2026_10_s005.ipynb": RIGHT,
                "hw_2026_10_s006.ipynb": SLIP,
                "__MACOSX/._s001.ipynb": b"",
            }
        )
    )
    assert scores(found) == {
        "s001": 10,
        "S002 (1)": 8,
        "s002 (2)": 10,
        "s003": None,
        "s004": None,
        "hw_2026_10_s005": 10,
        "hw_2026_10_s006": 8,
    }
    assert "s002.ipynb" in found["S002 (1)"].notes[0]


def test_nbgraders_submitted_folder(graded, tmp_path):
    files = {
        "s001/absolute-error/renamed.ipynb": SLIP,
        "s001/absolute-error/timestamp.txt": b"2026-10-01",
        "s001/practice/absolute-error.ipynb": RIGHT,
        "s002/practice/absolute-error.ipynb": RIGHT,
    }
    found = graded(lay_out(tmp_path / "submitted", files))
    assert scores(found) == {"s001": 8, "s002": None}
    assert all(f"{name}/practice/absolute-error.ipynb" in said(found[name]) for name in found)


def test_files_given_one_by_one(graded, tmp_path):
    lay_out(tmp_path, {"a/work.ipynb": RIGHT, "b/work.ipynb": SLIP, "s003.zip": b"PK\3\4"})
    paths = [tmp_path / name for name in ("a/work.ipynb", "b/work.ipynb", "s003.zip")]
    assert scores(graded(*paths, paths[0])) == {"work (1)": 10, "work (2)": 8, "s003": None}


def test_links_are_not_followed_and_zip_paths_do_not_escape(graded, tmp_path):
    folder = lay_out(tmp_path / "class", {"s001/work.ipynb": RIGHT, "s002/notes": b""})
    (folder / "s002" / "work.ipynb").symlink_to(folder / "s001" / "work.ipynb")
    (folder / "s003").symlink_to(folder / "s001")
    link = zipfile.ZipInfo("s005.ipynb")
    link.external_attr = 0o120777 << 16
    archive = zipped(
        tmp_path / "all.zip", {"../../s004.ipynb": RIGHT, link: b"class/s001/work.ipynb"}
    )
    found = graded(folder, archive)
    assert scores(found) == {"s001": 10, "s002": None, "s003": None, "s004": 10, "s005": None}
    assert all("symbolic link" in found[name].problem for name in ("s002", "s003", "s005"))
    assert not list(tmp_path.parent.glob("s004*"))


def test_past_a_limit_that_item_is_refused_and_the_rest_are_graded(graded, tmp_path, monkeypatch):
    files = {"s001.ipynb": b" " * 50_000_001, **{f"s00{n}.ipynb": RIGHT for n in range(2, 5)}}
    archive = zipped(tmp_path / "all.zip", files)
    assert scores(graded(archive)) == {"s001": None, "s002": 10, "s003": 10, "s004": 10}
    for limit in (finding, "MOST_UNPACKED", 2 * len(RIGHT)), (roster, "MOST_STUDENTS", 3):
        with monkeypatch.context() as patch:
            patch.setattr(*limit)
            found = graded(archive)
        assert found["s003"].score == 10
        assert "past the limit" in found["s004"].problem


PACKAGINGS = {
    "as it is": lambda top, rest: f"{top}/{rest}",
    "folder": lambda top, rest: f"{top.removesuffix('.zip')}/{rest}",
    "zip": lambda top, rest: f"{top.removesuffix('.zip')}.zip/{rest}",
    "zipped folder": lambda top, rest: f"{top.removesuffix('.zip')}.zip/week 1/{rest}",
}


@pytest.mark.parametrize("packaging", PACKAGINGS)
@pytest.mark.parametrize("name", CLASSES)
def test_a_sample_class_gets_its_rows(graded, given_paths, name, packaging):
    case, move = CLASSES[name], PACKAGINGS[packaging]
    files = {move(*path.split("/", 1)): CONTENTS[kind] for path, kind in case["files"].items()}
    if len(case["give"]) > 1 and packaging == "folder":
        files = {f"class/{path}": content for path, content in files.items()}
    paths = given_paths(files)
    try:
        found = graded(*paths)
    except Unclear:
        assert case.get("ambiguous")
        found = graded(*paths, layout="sections")
    assert sorted(scores(found).values()) == case["scores"]
    if "site_ids" in case:
        assert sorted(one.site_id for one in found.values()) == case["site_ids"]


@pytest.mark.parametrize(
    "people",
    [
        {"s001_2001_9001_hw.ipynb": ("s001", "2001")},
        {"cs_101_2002_9002_hw.ipynb": ("cs_101", "2002")},
        {"s001_2001_9001_01_hw.ipynb": ("s001", "2001")},
        {"_2001_9001_hw.ipynb": ("2001", "2001"), "_LATE_2002_9002_hw.ipynb": ("2002", "2002")},
        {"s001_7_31_hw.ipynb": ("s001", "7"), "lab_2_8_32_hw.ipynb": ("lab_2", "8")},
        {f"s00{n}_200{n}_900{n}_2023123{n}_hw.ipynb": (f"s00{n}", f"200{n}") for n in (1, 2)},
        {f"team_100{n}_200{n}_900{n}_hw.ipynb": (f"team_100{n}", f"200{n}") for n in (1, 2)},
        {"s001_2001_9001_hw.py": ("s001", "2001"), "s002_2002_9002_2001_9_x.py": ("s002", "2002")},
        {"anon_a1B_text.html": ("anon_a1B", "a1B"), "LATE_anon_77_9_hw.py": ("anon_77", "77")},
        {"s001_2001_9001_hw.py": ("s001", "2001"), "cs_101_2002_link.html": ("cs_101", "2002")},
        {"सीमा_2001_9001_hw.py": ("सीमा", "2001")},
    ],
    ids=lambda people: list(people)[-1],
)
def test_canvas_names_are_cut_in_the_right_place(graded, download, people):
    found = graded(download(dict.fromkeys(people, RIGHT)))
    assert {(one.student, one.site_id) for one in found.values()} == set(people.values())


@pytest.mark.parametrize(
    "names",
    [
        ["math_101_20231234_hw1"],
        ["math_101_20231234_s001", "math_101_20231235_s002"],
        ["cs_2026_1234_hw", "cs_2026_1235_hw", "ee_2027_1236_hw"],
        ["cs_101_555001_hw", "cs_101_555002_hw", "ee_202_555003_hw", "ee_202_555004_hw"],
        ["s001_2026_10_hw", "s002_2026_11_hw"],
        ["s001_2001_100_hw", "s002_2002_100_hw"],
        ["s001_20231234_1_hw", "s002_20231235_2_hw"],
        ["Lab-A_2001_9001_hw", "Lab-B_2002_9002_hw"],
        ["s001_2001_9001_hw", "s002", "s003"],
        ["s001_11_assignsubmission_file_hw", "s002", "s003"],
        ["cs_hw_s001_2026-10-01-10-00-00_a", "cs_hw_s002_2026-10-01-11-00-00_a"],
    ],
    ids=lambda names: names[0],
)
def test_a_site_is_recognised_only_if_the_whole_download_fits(graded, download, names):
    found = graded(download({f"{name}.ipynb": RIGHT for name in names}))
    assert {k: (one.score, one.site_id) for k, one in found.items()} == dict.fromkeys(
        names, (10, None)
    )


@pytest.mark.parametrize("stray", ["s003.ipynb", "S003_2026_10_hw.ipynb"])
def test_a_stray_file_in_a_download_has_a_row_of_its_own(graded, download, stray):
    names = ["s001_2001_9001_hw.ipynb", "s002_2002_9002_hw.ipynb", stray, "s004.pdf"]
    found = graded(download(dict.fromkeys(names, RIGHT) | {"s004.pdf": b"%PDF"}))
    assert [(one.site_id, one.score) for one in found.values()] == [
        ("2001", 10),
        ("2002", 10),
        (None, 10),
        (None, None),
    ]


def test_moodle_groups_are_not_participants(graded, download):
    heads = ["Team A_12", "S001_12", "Default group", "Gruppe 0_"]
    found = graded(download({f"{head}_assignsubmission_file/hw.ipynb": RIGHT for head in heads}))
    assert {k: (one.score, one.site_id, one.notes) for k, one in found.items()} == {
        "Team A": (10, "12", []),
        "S001": (10, "12", []),
        "Default group": (10, None, []),
        "Gruppe 0": (10, None, []),
    }


@pytest.mark.parametrize("word", ["Participant", "Teilnehmer:in", "参与者"])
def test_blind_marking_is_not_a_clash_of_names(graded, download, word):
    found = graded(download({f"{word}_{n}_assignsubmission_file_hw.py": RIGHT for n in (11, 12)}))
    assert {k: (one.site_id, one.notes) for k, one in found.items()} == {
        f"{word} (11)": ("11", []),
        f"{word} (12)": ("12", []),
    }


@pytest.mark.parametrize(
    ("word", "receipt"),
    [
        ("poging", "Naam: S One (s_1)"),
        ("lần thử", "Tên: S One (s_1)"),
        ("尝试", "姓名：S One（s_1）"),
    ],
)
def test_blackboard_in_any_language(graded, download, word, receipt):
    files = {
        f"Lab_1_s_1_{word}_2026-10-01-09-00-00_hw.ipynb": SLIP,
        f"Lab_1_s_1_{word}_2026-10-02-09-00-00_hw.ipynb": RIGHT,
        f"Lab_1_s_1_{word}_2026-10-02-09-00-00.txt": f"{receipt}\n{TYPED}".encode(),
        f"Lab_1_s_2_{word}_2026-10-02-09-00-00_hw.ipynb": SLIP,
    }
    found = graded(download(files))
    assert (scores(found), found["s_1"].name) == ({"s_1": 10, "s_2": 8}, "S One")
    assert all(name in said(found["s_1"]) for name in list(files)[:3:2])


@pytest.mark.parametrize("joint", ["/", " - "])
@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Sep 9, 2026 1159 PM", "Sept 10, 2026 1201 AM"),
        ("June 2, 2026 12:05 AM", "June 2, 2026 1:00 AM"),
        ("Oct 2, 2026 1230 PM", "Oct 2, 2026 105\u202fPM"),
        ("Dec 31, 2026 9_05 PM", "Jan 1, 2027 8_00 AM"),
        ("30 April 2026 2235", "1 May 2026 0900"),
    ],
)
def test_brightspaces_latest_attempt_counts(graded, given_paths, joint, earlier, later):
    first, last = (f"41-7 - S One - s001 - {date}{joint}a - b.ipynb" for date in (earlier, later))
    files = {first: SLIP, last: RIGHT, "index.html": b"<html>"}
    found = graded(*given_paths({"all.zip": packed(files)}))
    assert scores(found) == {"S One - s001": 10}
    assert first in said(found["S One - s001"])


def test_attempts_that_cannot_be_put_in_order_are_left_to_a_person(graded, download):
    files = {
        "41-7 - S One - 2 févr. 2026 1005/hw.ipynb": SLIP,
        "41-7 - S One - 1 août 2026 905/hw.ipynb": RIGHT,
        "42-7 - S Two - 1 août 2026 905/hw.ipynb": RIGHT,
    }
    found = graded(download(files))
    assert scores(found) == {"S One": None, "S Two": 10}
    assert all(name in found["S One"].problem for name in list(files)[:2])


def test_the_latest_attempt_for_this_assignment_counts(graded, download):
    other = notebook(*solved(lessons()["squared-error"]))
    names = [f"W1_s001_attempt_2026-10-0{day}-09-00-00_hw.ipynb" for day in (1, 2, 3)]
    [found] = graded(download(dict(zip(names, [SLIP, RIGHT, other], strict=True)))).values()
    assert (found.score, names[0] in said(found), names[2] in said(found)) == (10, True, True)


@pytest.mark.parametrize(
    "head",
    [
        "s001_2001_900{}_",
        "S001_11_assignsubmission_file_",
        "W1_s001_attempt_2026-10-01-09-00-00_",
        "41-7 - S001 - Oct 2, 2026 905 PM - ",
    ],
)
def test_the_released_name_is_seen_behind_a_sites_prefix(graded, download, head):
    files = {
        head.format(1) + "absolute-error.ipynb": RIGHT,
        head.format(2) + "Copy of absolute-error.ipynb": SLIP,
    }
    assert list(scores(graded(download(files))).values()) == [10]


@pytest.mark.parametrize("top", ["", "downloads/"])
@pytest.mark.parametrize("suffix", ["", ".zip"])
def test_several_downloads(graded, given_paths, top, suffix):
    files = {
        "monday{}/s001_2001_9001_hw.ipynb": SLIP,
        "monday{}/s002_2002_9002_hw.ipynb": SLIP,
        "friday{}/s001_2001_9007_other.ipynb": RIGHT,
        "friday{}/s002_2002_9002_hw.ipynb": SLIP,
        "evening{}/S003_13_assignsubmission_file_/hw.ipynb": RIGHT,
    }
    found = graded(*given_paths({top + name.format(suffix): c for name, c in files.items()}))
    assert scores(found) == {"s001": 10, "s002": 8, "S003": 10}
    assert ("9001_hw.ipynb" in said(found["s001"]), found["s002"].notes) == (True, [])


def test_a_sites_folders_may_be_given_one_by_one(graded, given_paths):
    files = {f"S00{n}_1{n}_assignsubmission_file_/hw.ipynb": RIGHT for n in (1, 2)}
    assert scores(graded(*given_paths(files))) == {"S001": 10, "S002": 10}


# The files, and the students under each reading.
TWO_WAYS = [
    (
        ["class/am/s001/hw.ipynb", "class/am/s002/hw.ipynb", "class/pm/s003/hw.ipynb"],
        {"sections": "s001 s002 s003", "plain": "am pm"},
    ),
    (
        ["all.zip/am/ann.py", "all.zip/am/bo.py", "all.zip/pm/cy.py", "all.zip/pm/di.py"],
        {"sections": "ann bo cy di", "plain": "am pm"},
    ),
    (
        ["top/am.zip/s001.zip/hw.ipynb", "top/am.zip/s002.zip/hw.ipynb"],
        {"sections": "s001 s002", "plain": "am"},
    ),
    (
        [
            "top/fall/am/s001.py",
            "top/fall/am/s002.py",
            "top/fall/pm/s003.py",
            "top/fall/pm/s004.py",
        ],
        {"sections": "s001 s002 s003 s004", "plain": "fall"},
    ),
    (
        ["top/fall/all.zip/s001_2001_9001_hw.py", "top/fall/all.zip/s002_2002_9002_hw.py"],
        {"sections": "s001 s002", "plain": "fall"},
    ),
    (
        ["s001.zip/absolute-error.ipynb", "s001.zip/s002.ipynb"],
        {"student": "s001", "plain": "absolute-error s002"},
    ),
    (
        ["am.zip/ann.ipynb", "am.zip/bo.ipynb", "s003.zip/absolute-error.ipynb"],
        {"student": "am s003", "plain": "ann bo s003"},
    ),
    (
        ["all/cs_101_555001_ann.py", "all/cs_101_555002_bo.py", "all/ee_202_555003_cy.py"],
        {"canvas": "cs ee", "plain": "cs_101_555001_ann cs_101_555002_bo ee_202_555003_cy"},
    ),
    (
        ["all/a_b_c_2026-10-01-09-00-00_ann.py", "all/a_b_c_2026-10-02-09-00-00_bo.py"],
        {"blackboard": "b", "plain": "a_b_c_2026-10-01-09-00-00_ann a_b_c_2026-10-02-09-00-00_bo"},
    ),
]


@pytest.mark.parametrize(("names", "readings"), TWO_WAYS, ids=[case[0][0] for case in TWO_WAYS])
def test_a_layout_that_reads_two_ways_is_settled_by_the_option(
    graded, given_paths, names, readings
):
    paths = given_paths(dict.fromkeys(names, RIGHT))
    with pytest.raises(Unclear) as refusal:
        graded(*paths)
    assert set(re.findall(r"--layout (\w+)", str(refusal.value))) == set(readings)
    assert names[0].split("/")[1] in str(refusal.value)
    for layout, students in readings.items():
        assert list(graded(*paths, layout=layout)) == students.split()


def test_a_site_that_was_asked_for_has_to_be_there(graded, given_paths):
    with pytest.raises(CostlabError, match="named as Moodle"):
        graded(*given_paths({"class/s001.ipynb": RIGHT}), layout="moodle")


def test_one_odd_folder_does_not_stop_the_class(graded, tmp_path):
    names = ["s001.py", "s002/hw.py", "late/s003/hw.py", "late/s004/hw.py"]
    folder = lay_out(tmp_path / "class", dict.fromkeys(names, RIGHT))
    found = graded(folder)
    assert scores(found) == {"late": None, "s001": 10, "s002": 10}
    assert all(part in found["late"].problem for part in (*names[2:], "one more path", "plain"))
    assert list(graded(folder, folder / "late")) == ["s001", "s002", "s003", "s004"]
    assert graded(folder, layout="plain")["late"].score == 10


@pytest.mark.parametrize(
    ("files", "score"),
    [
        ({"old/hw.ipynb": BLANK, "final/hw.ipynb": RIGHT}, 10),
        ({"v1/hw.ipynb": SLIP, "v2/hw.ipynb": RIGHT}, None),
        ({"übung.ipynb": RIGHT, "vorlage.ipynb": BLANK, "plotting.py": b"x = 1"}, 10),
        ({"absolute-error.ipynb": RIGHT, "lib/a.py": b"x = 1", "tools/b.py": b"y = 2"}, 10),
        ({"a.ipynb": RIGHT, "b.ipynb": RIGHT}, 10),
        ({"übung.ipynb": RIGHT, "scan001.pdf": b"%PDF", "scan002.pdf": b"%PDF"}, 10),
        ({"a.ipynb": RIGHT, "b.ipynb": SLIP}, None),
        ({"math_101_2026_hw.ipynb": RIGHT, "img_2024_0101_a.png": b"", "notes.py": b"1"}, 10),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
@pytest.mark.parametrize("path", ["class/{}/", "class/{}.zip/", "class.zip/{}/", "{}.zip/"])
def test_a_students_own_files_are_not_a_class(graded, given_paths, path, files, score):
    others = {path.format(name) + "hw.ipynb": SLIP for name in ("s002", "s003")}
    own = {path.format("s001") + name: content for name, content in files.items()}
    assert scores(graded(*given_paths(own | others))) == {"s001": score, "s002": 8, "s003": 8}


@pytest.mark.parametrize(
    "files",
    [
        {"s001.zip/absolute-error.ipynb": RIGHT, "s001.zip/Untitled.ipynb": BLANK},
        {"s001.zip/absolute-error.ipynb": BLANK, "s001.zip/übung.ipynb": RIGHT},
        {"s001.zip/my-lessons/absolute-error.ipynb": RIGHT, "s001.zip/my-lessons/a.csv": b"1"},
        {"all.zip/s001/hw.ipynb": RIGHT, "all.zip/s001/hw-Copy1.ipynb": BLANK},
        {"all.zip/class/s001/absolute-error.ipynb": RIGHT},
        {"all.zip/s001.ipynb": RIGHT},
        {"downloads/all.zip/s001_2001_9001_hw.ipynb": RIGHT},
    ],
    ids=lambda files: list(files)[-1],
)
def test_a_class_of_one(graded, given_paths, files):
    assert scores(graded(*given_paths(files))) == {"s001": 10}


@pytest.mark.parametrize("names", [("model.py", "analysis.py"), ("{} model.py", "{} analysis.py")])
def test_two_files_from_everyone_are_not_sections(graded, download, names):
    students = ["s001", "s002"]
    files = {f"{student}/{name.format(student)}": RIGHT for student in students for name in names}
    assert scores(graded(download(files))) == dict.fromkeys(students, 10)


def test_loose_files_that_share_a_stem(graded, download):
    files = {
        "s.one": RIGHT,
        "s.two": b"",
        "s.three.ipynb": SLIP,
        "s004.py": RIGHT,
        "s004.py~": SLIP,
        "s004.py.bak": SLIP,
        "s004.txt": SLIP,
    }
    found = graded(download(files))
    assert scores(found) == {"s.one": 10, "s.three": 8, "s.two": None, "s004": 10}
    assert all(name in said(found["s004"]) for name in list(files)[-3:])


def test_an_empty_folder_in_a_section_has_a_row(graded, download):
    files = {"am/s001/hw.ipynb": RIGHT, "am/s002/": b"", "pm/s003/hw.ipynb": RIGHT}
    assert list(graded(download(files), layout="sections")) == ["s001", "s002", "s003"]


NAMING = {
    "loose": "s{n:03}{file}",
    "folder": "s{n:03}/hw{file}",
    "own zip": "s{n:03}.zip/hw{file}",
    "course": "math_101_2023{n:04}_hw{file}",
    "Canvas": "{name}_{user}_{attachment}_{own}{file}",
    "Moodle": "{name} X_{user}_assignsubmission_file_/{own}{file}",
    "Blackboard": "Lab_1_s{n}_Versuch_2026-10-01-09-00-00_{own}{file}",
    "Brightspace": "{user}-7001 - {name} X - Oct 2, 2026 905 PM - {own}{file}",
}
PEOPLE = st.tuples(
    st.sampled_from(["ann", "bo", "cs_101", "team_1", "é"]),
    st.sampled_from(["hw", "absolute-error", "01_lab", "week_1_2_a", "a - b (1)"]),
    st.sampled_from([".ipynb", ".py"]),
)


@given(
    st.sampled_from(list(NAMING.values())),
    st.sampled_from(["class/", "all.zip/", "all.zip/week 1/", "top/all.zip/", "top/am/"]),
    st.lists(PEOPLE, min_size=1, max_size=6),
)
def test_no_class_is_merged_or_loses_anyone(tmp_path_factory, naming, top, people):
    files = {}
    for n, (name, own, file) in enumerate(people):
        ids = {"n": n, "user": 41001 + 7 * n, "attachment": 880001 + n}
        files[top + naming.format(name=name, own=own, file=file, **ids)] = RIGHT
    folder = lay_out(tmp_path_factory.mktemp("class"), files)
    try:
        students, _ = roster.roster(list(folder.iterdir()), FIRST, folder / "out")
    except Unclear as refusal:
        layout = Layout.SECTIONS if "sections" in str(refusal) else Layout.PLAIN
        students, _ = roster.roster(list(folder.iterdir()), FIRST, folder / "out", layout)
    assert len({student.id for student in students}) == len(people)
    assert all(len(student.files) == 1 and not student.earlier for student in students)


def test_two_courses_numbers_are_not_two_users(graded, download):
    files = {
        "math_101_20231234_hw1.ipynb": RIGHT,
        "math_101_20231235_hw1.pdf": b"%PDF",
        "math_102_20231236_hw1.ipynb": SLIP,
    }
    assert list(scores(graded(download(files))).values()) == [10, None, 8]


@pytest.mark.parametrize(
    "files",
    [
        {"monday/one.ipynb": RIGHT, "monday/two.ipynb": BLANK},
        {"monday/one/work.ipynb": RIGHT, "monday/two/work.pdf": b"%PDF"},
    ],
)
def test_what_may_be_a_classmates_is_named_though_it_has_no_answers(graded, tmp_path, files):
    found = graded(lay_out(tmp_path / "class", files | {"s003.py": TYPED.encode()}))
    assert "monday/two" in said(found["monday"])


def test_files_that_a_browser_numbered_may_be_a_class(graded, tmp_path):
    files = {f"absolute-error{number}.ipynb": RIGHT for number in ("", " (1)", " (2)")}
    archive = zipped(tmp_path / "saved.zip", files)
    with pytest.raises(Unclear):
        graded(archive)
    assert [len(graded(archive, layout=layout)) for layout in ("plain", "student")] == [3, 1]
    sections = {f"monday/{name}": RIGHT for name in files}
    sections |= {"s004/absolute-error.ipynb": SLIP, "s004/notes.py": b"x = 1"}
    found = graded(lay_out(tmp_path / "class", sections), layout="sections")
    assert (len(found), found["s004"].score) == (4, 8)


def test_a_folder_with_a_students_number_is_no_section(graded, download):
    files = {"20231234/regression.ipynb": RIGHT, "20231234/lines.py": RIGHT}
    files |= {"20231235/loss.ipynb": SLIP, "20231235/errors.py": SLIP}
    assert scores(graded(download(files))) == {"20231234": 10, "20231235": 8}


def test_a_checkpoint_without_its_notebook_is_named(tmp_path):
    files = {f".ipynb_checkpoints/s00{number}-checkpoint.ipynb": RIGHT for number in (1, 2)}
    folder = lay_out(tmp_path / "class", files | {"s001.ipynb": RIGHT})
    _, [note] = roster.roster([folder], FIRST, tmp_path / "out")
    assert ("s001" in note, "s002" in note) == (False, True)


def test_a_zip_unpacked_beside_itself_is_still_one_student(graded, tmp_path):
    files = {
        "s001_2001_9001_hw.zip/work.ipynb": RIGHT,
        "s001_2001_9001_hw/work.ipynb": RIGHT,
        "s002_2002_9002_hw.ipynb": SLIP,
    }
    assert scores(graded(lay_out(tmp_path / "download", files))) == {"s001": 10, "s002": 8}
