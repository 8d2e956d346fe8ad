"""The error that the command prints without a traceback."""


class ChapterError(Exception):
    """A chapter cannot be run, or its page cannot be built. The message names the remedy."""
