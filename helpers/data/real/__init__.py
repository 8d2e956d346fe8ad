"""Loaders that parse the public files, one module per topic. Missing values are not imputed."""

from helpers.data.real import covid, flu, germany, india, news, who

__all__ = ["covid", "flu", "germany", "india", "news", "who"]
