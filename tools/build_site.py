"""Build the static site into build/site/. A warning or a broken link fails the build."""

import shutil
import subprocess
import sys
from pathlib import Path

from sphinx.cmd.build import build_main

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"


def mathjax() -> Path:
    """A local MathJax, so that the site's maths needs no network."""
    folder = BUILD / "node_modules" / "mathjax" / "es5"
    if not folder.is_dir():
        npm = shutil.which("npm") or sys.exit("The site needs npm, to fetch MathJax.")
        subprocess.run([npm, "install", "--no-save", "--prefix", BUILD, "mathjax@3"], check=True)
    return folder


def build() -> int:
    """Gather the pages in the repository's own layout, so that their links hold, and build."""
    source, site = BUILD / "site-source", BUILD / "site"
    for stale in (source, site):
        shutil.rmtree(stale, ignore_errors=True)
    skip = shutil.ignore_patterns("site", "solutions", ".*", "__pycache__")
    shutil.copytree(ROOT / "docs" / "site", source, ignore=skip)
    for name in ("docs", "notebooks"):
        shutil.copytree(ROOT / name, source / name, ignore=skip)
    for name in ("README.md", "CHANGELOG.md"):
        shutil.copy(ROOT / name, source)
    shutil.copytree(mathjax(), source / "static" / "mathjax")
    return build_main(["--fail-on-warning", "--quiet", str(source), str(site)])


if __name__ == "__main__":
    sys.exit(build())
