"""Load spaCy's models, which pip cannot install as a dependency."""

from collections.abc import Sequence
from typing import Any

from helpers.data.registry import DataError


def load_spacy_model(name: str, exclude: Sequence[str] = ()) -> Any:
    """Load a spaCy model. Call it under `run_in_subprocess`, which releases the model's memory.

    Parameters
    ----------
    name : str
        Package name or directory of the model.
    exclude : sequence of str
        Pipeline components to omit.

    Returns
    -------
    spacy.language.Language
        The pipeline.

    Raises
    ------
    DataError
        If the model is not installed.
    """
    import spacy

    try:
        return spacy.load(name, exclude=exclude)
    except OSError:
        raise DataError(
            f"spaCy's model {name} is not installed. Get it with: python -m spacy download {name}"
        ) from None
