import pytest
from jupyterlab.labapp import LabApp

from helpers.classroom.launch import course_folder, main


def test_lessons_pictures_and_exercises_are_copied_but_not_solutions(tmp_path):
    folder = tmp_path / "我的 课程"
    main([str(folder), "--copy-only"])
    assert len(list(folder.glob("*.ipynb"))) == 9
    assert len(list(folder.glob("exercises/*.ipynb"))) == 6
    assert len(list(folder.glob("images/*.gif"))) == 3
    assert not (folder / "solutions").exists()


def test_a_students_work_is_kept_and_named(tmp_path, capsys):
    main([str(tmp_path), "--copy-only"])
    mine, lost = tmp_path / "01_fitting_a_line.ipynb", tmp_path / "00_start_here.ipynb"
    mine.write_text("my work")
    lost.unlink()
    main([str(tmp_path), "--copy-only", "--solutions"])
    assert mine.read_text() == "my work"
    assert lost.read_bytes() == (course_folder() / lost.name).read_bytes()
    assert len(list(tmp_path.glob("solutions/*.ipynb"))) == 6
    kept = capsys.readouterr().out.split("Kept")[1]
    assert mine.name in kept and lost.name not in kept


def test_a_file_in_place_of_the_folder_is_explained(tmp_path, capsys):
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(SystemExit):
        main([str(tmp_path / "taken")])
    assert "cannot copy" in capsys.readouterr().err
    assert (tmp_path / "taken").read_text() == "mine"


def test_jupyterlab_is_told_only_where_to_open(tmp_path, monkeypatch):
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    main([])
    root = f"--ServerApp.root_dir={tmp_path.resolve() / 'my-course'}"
    assert calls == [[root, "--LabApp.default_url=/lab/tree/00_start_here.ipynb"]]
