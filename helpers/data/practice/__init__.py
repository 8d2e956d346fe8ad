"""Simulated tables with the shapes of those in `real`, and known planted effects.

Every loader is seeded, so it is deterministic. No value describes a real location.
"""

from helpers.data.practice import covid, flu, germany, india, news, who

__all__ = ["covid", "flu", "germany", "india", "news", "who"]
