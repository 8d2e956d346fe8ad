"""A chapter's settings, recorded results, figures, controls and exercise checks."""

from helpers.page.chapter import Chapter
from helpers.page.controls import Choice, Slider, Text
from helpers.page.display import escape_markdown
from helpers.page.exercises import check_answer

__all__ = ["Chapter", "Choice", "Slider", "Text", "check_answer", "escape_markdown"]
