"""`python -m gd_course`, for when the commands are not on the PATH.

By itself it is `gd-course`. Followed by `grade` or `slides`, it is `gd-grade` or `gd-slides`.
"""

import sys
from importlib import import_module

COMMANDS = {"grade": "gd_course.grading.grade", "slides": "gd_course.web.slides"}

if __name__ == "__main__":
    arguments = sys.argv[1:]
    if arguments and arguments[0] in COMMANDS:
        import_module(COMMANDS[arguments[0]]).main(arguments[1:])
    else:
        import_module("gd_course.launch").main(arguments)
