"""Start the course as a student does, and move a slider in a real browser."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request

import pytest

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = pytest.mark.skipif(not BROWSER, reason="the browser test needs Chromium on the PATH")
playwright = pytest.importorskip("playwright.sync_api", reason="the browser test needs playwright")
TOKEN = secrets.token_hex()
QUIET = """
c.ServerApp.ip = "127.0.0.1"
c.LabApp.news_url = None
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
"""


@pytest.fixture
def server(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    (tmp_path / "jupyter_server_config.py").write_text(QUIET)
    private = {f"JUPYTER_{kind}_DIR": str(tmp_path) for kind in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, "-c", "from helpers.classroom.launch import main; main()"]
    command += ["我的 课程", "--no-browser", f"--port={port}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    environment = os.environ | private | {"JUPYTER_TOKEN": TOKEN}
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as process:
        try:
            for _ in range(240):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0 or process.poll() is not None:
                        break
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def test_a_slider_changes_the_picture(server):
    with pytest.raises(urllib.error.HTTPError, match="403"):  # authentication is on
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{server}/api/contents")

    expect = playwright.expect
    expect.set_options(timeout=120_000)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=BROWSER)
        page = browser.new_page(viewport={"width": 1400, "height": 9000})
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
        page.goto(f"{server}/?token={TOKEN}")
        expect(page.get_by_role("heading", name="00 · Start here")).to_be_visible()

        page.get_by_role("link", name="01 Fitting a line").first.click()
        lesson = page.locator(".jp-NotebookPanel", has_text="01 · Fitting a line")
        expect(lesson.get_by_role("heading", name="01 · Fitting a line")).to_be_visible()
        explorer = lesson.locator(".jp-CodeCell", has_text="widgets.line_by_hand()")
        expect(explorer.locator(".jp-RenderedImage img")).to_be_visible()  # the still picture

        expect(
            lesson.locator('.jp-Notebook-ExecutionIndicator[data-status="idle"]')
        ).to_be_visible()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        picture = explorer.locator("img.widget-image")
        expect(picture).to_be_attached()
        expect(lesson.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
        before = picture.screenshot()
        address = picture.get_attribute("src")

        explorer.locator(".noUi-base").first.click(position={"x": 10, "y": 2})
        expect(picture).not_to_have_attribute("src", address)
        assert picture.screenshot() != before
        expect(lesson.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
