"""Making Chinese readable in every figure of a Chinese folder, in a student's new notebooks too."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from gd_course.folder.files import write_whole

SETTINGS = """\
# matplotlib 从这个文件得知用哪种字体显示中文：它选用下面第一种已安装的字体。
font.family: sans-serif, DejaVu Sans
font.sans-serif: {fonts}, DejaVu Sans
"""


def set_up_chinese(folders: Iterable[Path]) -> Iterator[str]:
    """matplotlib reads the `matplotlibrc` beside a notebook. A student's own is left alone."""
    from helpers import _fonts  # it loads matplotlib, which an English folder does not need

    settings = SETTINGS.format(fonts=", ".join(_fonts.CHINESE_FONTS))
    for folder in folders:
        if not os.path.lexists(folder / "matplotlibrc"):
            with suppress(OSError):  # a folder that cannot be written to has been reported
                write_whole(folder / "matplotlibrc", settings.encode())
    if not _fonts.chinese_font():
        yield _fonts.how_to_get_one()
