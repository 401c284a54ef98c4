"""Writing a file safely."""

import os
from pathlib import Path


def write_whole(target: Path, content: bytes) -> None:
    """Write all of the file or none of it, even if interrupted."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
