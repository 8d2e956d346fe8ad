"""Classify headlines as outbreak news.

`keywords` is the study's rule, and `archive` reads a corpus to apply it to. `tags` turns a
newspaper's subject tags into training data, `classifier` trains on them, and `scoring` caches the
trained model.
"""

from helpers.headlines.scoring import score, threshold

__all__ = ["score", "threshold"]
