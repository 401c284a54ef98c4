"""From a student's file to features and a target, and from a fitted model back to tables."""

from helpers.tables.cells import TableError
from helpers.tables.columns import choose_columns, require_enough_rows, sort_columns, tidy
from helpers.tables.example import bicycles
from helpers.tables.files import read_table, save_table
from helpers.tables.guesses import MOST_LEVELS
from helpers.tables.results import coefficients, plain, print_ranges

__all__ = [
    "MOST_LEVELS",
    "TableError",
    "bicycles",
    "choose_columns",
    "coefficients",
    "plain",
    "print_ranges",
    "read_table",
    "require_enough_rows",
    "save_table",
    "sort_columns",
    "tidy",
]
