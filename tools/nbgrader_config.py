"""Settings for running nbgrader by itself, without gd-grade. Copy this into your own folder."""

from typing import Any

c: Any = get_config()  # type: ignore[name-defined]  # noqa: F821

c.CourseDirectory.course_id = "gradient-descent"
# nbgrader's own stub raises an error, so a blank problem set could not be run to the end.
c.ClearSolutions.code_stub = {"python": "# YOUR CODE HERE\npass"}
