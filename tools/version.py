"""The package's version. Its last part counts the commits, so every correction is an upgrade."""

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
commits = "0"  # a download that has no history
if (ROOT / ".git").exists() and shutil.which("git"):
    command = ["git", "rev-list", "--count", "HEAD"]
    commits = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.strip()

__version__ = f"0.5.{commits or 0}"
