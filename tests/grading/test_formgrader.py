"""Marking in Formgrader, in a real browser that has no network."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time

import pytest

BROWSER = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
pytestmark = [pytest.mark.ci, pytest.mark.skipif(not BROWSER, reason="this needs Chromium")]


@pytest.fixture
def formgrader(homework, tmp_path):
    """The address of the page for the first of two students, and the server's token."""
    for name in ("Ana", "Bo"):
        homework.submit(name, homework.blank().write(why="By $x^2$."))
    homework.grade()
    with homework.gradebook() as book:
        first = min(graded.id for graded in book.notebook_submissions("answers", "homework"))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port, token = probe.getsockname()[1], secrets.token_hex()
    private = {f"JUPYTER_{kind}_DIR": str(tmp_path) for kind in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, "-m", "jupyter_server", "--ip=127.0.0.1", f"--port={port}"]
    settings = os.environ | private | {"JUPYTER_TOKEN": token}
    with subprocess.Popen([*command, "--allow-root"], cwd=homework.out, env=settings) as server:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0 or server.poll() is not None:
                    break
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/formgrader/submissions/{first}/", token
        server.terminate()


def test_one_question_can_be_marked_across_the_class_offline(homework, formgrader):
    playwright = pytest.importorskip("playwright.sync_api", reason="this needs playwright")
    address, token = formgrader
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=BROWSER).new_page()
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
        page.set_extra_http_headers({"Authorization": f"token {token}"})
        page.goto(address, wait_until="networkidle")
        page.click("#why")
        for mark in ("0.5", "1"):
            playwright.expect(page.locator("#why")).to_be_focused(timeout=30_000)
            page.keyboard.type(mark)
            this_student = re.search(r"submissions/\w+", page.url)[0]
            page.keyboard.press("Control+.")
            playwright.expect(page).not_to_have_url(re.compile(this_student), timeout=30_000)
    assert sorted(homework.grade()["[why]"]) == [0.5, 1]
