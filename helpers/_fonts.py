"""Finding a font that can draw Chinese."""

import matplotlib
from matplotlib.font_manager import get_font_names

from helpers._course import _

CHINESE_FONTS = [
    *["Microsoft YaHei", "SimHei"],  # Windows
    *["PingFang SC", "Hiragino Sans GB", "Heiti TC", "Arial Unicode MS"],  # macOS
    *["Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei"],  # Linux
]


def chinese_font() -> str | None:
    """The first of them that matplotlib knows, if any."""
    return next((name for name in CHINESE_FONTS if name in get_font_names()), None)


def how_to_get_one() -> str:
    return _(
        "No Chinese font was found, so Chinese labels show as boxes. Install Noto Sans CJK "
        "(fonts-noto-cjk on Debian and Ubuntu), delete {cache}, and restart the kernel."
    ).format(cache=matplotlib.get_cachedir())
