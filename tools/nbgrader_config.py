"""nbgrader's settings for this course. Copy this file into the folder that you grade in."""

from typing import Any

c: Any = get_config()  # type: ignore[name-defined]  # noqa: F821

c.CourseDirectory.course_id = "gradient-descent"
# nbgrader's own stub raises an error, so a blank problem set could not be run to the end.
c.ClearSolutions.code_stub = {"python": "# YOUR CODE HERE\npass"}
