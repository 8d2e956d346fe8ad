"""Self-checks for exercises."""

from collections.abc import Callable


def check_answer(predicate: Callable[[], object], hint: str) -> None:
    """Print whether an exercise's answer is correct.

    Parameters
    ----------
    predicate : callable
        Takes no arguments and returns a truthy value if the answer is correct. An exception that
        it raises is printed, not propagated.
    hint : str
        Advice to print unless the answer is correct.
    """
    try:
        print("✓ Correct." if predicate() else f"Not yet. {hint}")
    except NameError as error:
        print(f"Not yet: define `{error.name}` first. {hint}")
    except Exception as error:
        print(f"Not yet: checking your answer raised {error!r}. {hint}")
