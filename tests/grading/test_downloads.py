"""Moodle's and Canvas's downloads, as they come."""

import unicodedata
import zipfile

import pytest

from gd_course.grading import download
from gd_course.grading.ledger import Ledger


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "path, name, number, late",
    [
        ("Ana Li_4101_assignsubmission_file/x.ipynb", "Ana Li", "4101", None),
        ("hw/Ana Li_4101_assignsubmission_file_/a/b/hw_1_2_x.ipynb", "Ana Li", "4101", None),
        ("王_芳_7_assignsubmission_file_x.ipynb", "王_芳", "7", None),
        ("liana_4101_94101_01_fitting_a_line.ipynb", "liana", "4101", False),
        ("ml_2025_1_hw/liana_LATE_4101_94101_hw_2_3_x-1.ipynb", "liana", "4101", True),
        ("liana_LATE_4101_text.html", "liana", "4101", True),
        ("liana_4101_link.html", "liana", "4101", False),
        ("anon_aB3xZ_94101_hw_2_3_x.ipynb", "anon_aB3xZ", "aB3xZ", False),
        ("LATE_anon_12345_94101_hw.ipynb", "anon_12345", "12345", True),
        ("LATE_anon_aB3xZ_text.html", "anon_aB3xZ", "aB3xZ", True),
        ("Default group_assignsubmission_file/hw_1_2_x.ipynb", "Default group", "", None),
        ("ml_2025_1_hw/Ana.ipynb", "Ana", "", None),
        ("section 2/Ana_01_fitting.ipynb", "Ana_01_fitting", "", None),
    ],
)
def test_a_path_names_its_student(path, name, number, late):
    who = download.sender(path, canvas=True)
    assert (who.name, who.number, who.late) == (name, number, late)
    untold = download.sender(path, canvas=False)
    assert untold == who if "assignsubmission" in path else untold.key == path


@pytest.mark.ci
def test_names_like_canvass_are_merged_only_when_the_teacher_says_so(homework, capsys):
    names = ["HW_4_20231001_Ana", "HW_4_20231002_Bo"]
    for name in names:
        homework.submit(name, homework.blank().write(why=name))
    assert homework.grade().index.tolist() == names
    assert "add --from canvas" in capsys.readouterr().out
    homework.mark(names[1], "why", 1)
    for options in (["--from", "canvas"], []):
        assert homework.grade(*options)["total"].to_dict() == {"HW": 1}
        assert "add --from other" in capsys.readouterr().out
    assert homework.grade("--from", "other")["total"].to_dict() == dict(zip(names, [0, 1]))


@pytest.mark.ci
def test_anonymous_students_are_told_apart(homework):
    files = ["anon_abcde_1_hw.pdf", "anon_ABCDE_2_hw.pdf", "LATE_anon_ABCDE_text.html"]
    for name in ("Participant_7", "Participant_8", "参与者_5", "参与者_6", "Default group"):
        files += [f"{name}_assignsubmission_file/{file}" for file in ("a.pdf", "b.pdf")]
    work = {"Participant_7_assignsubmission_file/hw.ipynb": homework.blank().solve().content()}
    path = zipped(homework.inbox / "all.zip", dict.fromkeys(files, b"%PDF") | work)
    table = homework.grade("--from=canvas", download=path)
    assert table.index.tolist() == [
        *["anon_ABCDE", "anon_abcde", "Default group"],
        *["Participant_7", "Participant_8", "参与者_5", "参与者_6"],
    ]
    assert table["total"]["Participant_7"] == 5
    assert not table["note"][2:].str.contains("same student").any()


def test_lookalike_names_are_separate_rows_that_point_to_each_other(tmp_path):
    ledger = Ledger(tmp_path, "week1")
    names = ["José", unicodedata.normalize("NFD", "José"), "JOSÉ", "José (1)", "Bo/hw", "Cy/hw"]
    rows = [ledger.add(f"{name}.ipynb") for name in names]
    assert len({download.folded(row.id) for row in rows}) == 6
    assert [len(ledger.twins()[row]) for row in rows] == [3, 3, 3, 3, 0, 0]
    assert [ledger.names()[row] for row in rows[4:]] == ["Bo", "Cy"]
    with pytest.raises(ValueError, match="matches several rows"):
        ledger.find("José")


def test_a_zip_past_a_limit_is_refused(tmp_path, monkeypatch):
    path = zipped(tmp_path / "big.zip", {"a": b"0" * 1_500_000, "b": b"0" * 1_500_000})
    monkeypatch.setattr(download, "MOST_MEGABYTES", 1)
    with download.opened(path, set()) as files, pytest.raises(ValueError, match="than 1 MB"):
        files[0].read()
    for limit, words in [("MOST_ZIP_MEGABYTES", "more than 1 MB"), ("MOST_FILES", "than 1 files")]:
        monkeypatch.setattr(download, limit, 1)
        with pytest.raises(ValueError, match=words), download.opened(path, set()):
            pass


@pytest.mark.ci
def test_a_row_is_a_student_from_one_download_to_the_next(homework, capsys):
    blank, right = homework.blank().content(), homework.blank().solve().write(why="Up.").content()
    files = {
        "Ana Li_4101_assignsubmission_file/a blank.ipynb": blank,
        "Ana Li_4101_assignsubmission_file/deep/mine.ipynb": right,
        "Ana Li_4101_assignsubmission_file/.ipynb_checkpoints/mine.ipynb": right,
        "__MACOSX/Ana Li_4101_assignsubmission_file/._mine.ipynb": b"\0",
        "Bo_4102_assignsubmission_file_/essay.pdf": b"%PDF\xff",
        "../../cy_12345678_900_hw.ipynb": homework.blank().write(why="Up.").content(),
    }
    table = homework.grade("--from=canvas", download=zipped(homework.inbox / "one.zip", files))
    assert table["total"].fillna(-1).to_dict() == {"Ana Li": 5, "Bo": -1, "cy": 0}
    assert table["number"].tolist() == ["4101", "4102", "12345678"]
    assert table["note"]["Ana Li"] == "handed in 2 files; not graded: a blank.ipynb"
    assert len(list(homework.folder.iterdir())) == 3

    homework.mark("cy_12345678", "why", 1)
    folder = homework.folder / "unpacked"
    folder.mkdir()
    longer = homework.blank().write(why="An older and longer answer." * 9).content()
    (folder / "cy_12345678_900_hw.ipynb").write_bytes(longer)
    (folder / "cy_LATE_12345678_1000_hw-1.ipynb").write_bytes(right)
    table = homework.grade(download=folder)
    assert table.index.tolist() == ["Ana Li", "Bo", "cy"]
    assert table.loc["cy", ["total", "late", "unmarked"]].tolist() == [6, True, 0]

    table = homework.grade(download=homework.inbox / "one.zip")
    assert table.loc["cy", ["total", "late"]].tolist() == [6, True]

    for nobody in ({}, {"notes.txt": b"hello"}):
        with pytest.raises(SystemExit) as stop:
            homework.grade(download=zipped(homework.inbox / "two.zip", nobody))
        assert stop.value.code == 1 and "Nobody was graded" in capsys.readouterr().err
