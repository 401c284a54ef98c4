"""A real browser, and the course started as a student starts it."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

BROWSERS = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
BROWSER, TOKEN = next(BROWSERS, None), secrets.token_hex()
QUIET = """
c.ServerApp.ip = "127.0.0.1"
c.LabApp.news_url = None
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
"""


@pytest.fixture(scope="module")
def expect():
    playwright = pytest.importorskip("playwright.sync_api", reason="browser tests need playwright")
    playwright.expect.set_options(timeout=90_000)
    return playwright.expect


@pytest.fixture(scope="module")  # no longer, as playwright's event loop would upset other tests
def browser(expect):
    from playwright.sync_api import sync_playwright

    if not BROWSER:
        pytest.skip("browser tests need Chromium on the PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def page(browser):
    page = browser.new_page()
    page.set_default_timeout(90_000)
    page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
    yield page
    for context in browser.contexts:
        context.close()


@pytest.fixture
def start(tmp_path):
    """Runs gd-course on tmp_path / "我的 课程", and gives its address and its token."""
    (tmp_path / "jupyter_server_config.py").write_text(QUIET)
    private = {f"JUPYTER_{kind}_DIR": str(tmp_path) for kind in ("CONFIG", "DATA", "RUNTIME")}

    def run(*options):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        command = [sys.executable, "-c", "from gd_course.launch import main; main()"]
        command += ["我的 课程", "--no-browser", f"--port={port}", *options]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.append("--allow-root")
        environment = os.environ | private | {"JUPYTER_TOKEN": TOKEN}
        process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, env=environment))
        stack.callback(process.terminate)
        for _ in range(240):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0 or process.poll() is not None:
                    break
            time.sleep(0.5)
        return f"http://127.0.0.1:{port}", f"?token={TOKEN}"

    with ExitStack() as stack:
        yield run
