import pytest

from gd_course.checking import evidence


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """What a diagnosis finds must not depend on the speed of the machine."""
    monkeypatch.setattr(evidence, "MOST_SECONDS", 60)
