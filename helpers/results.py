"""The rule that turns an interval into a verdict on a claim."""

from helpers.scores import Estimate


def verdict(estimate: Estimate, *, above: float | None = None, below: float | None = None) -> str:
    """Judge the claim that a figure lies above or below a bound.

    Parameters
    ----------
    estimate : Estimate
        The figure with its 95% interval.
    above, below : float, optional
        The claimed bound.

    Returns
    -------
    str
        "holds" or "does not hold" if the whole interval is on one side, otherwise "cannot tell".

    Raises
    ------
    ValueError
        Unless exactly one of `above` and `below` is given.
    """
    if above is not None and below is None:
        is_supported, is_refuted = estimate.low > above, estimate.high < above
    elif below is not None and above is None:
        is_supported, is_refuted = estimate.high < below, estimate.low > below
    else:
        raise ValueError(f"Pass exactly one of above and below; got {above=}, {below=}.")
    if is_supported:
        return "holds"
    return "does not hold" if is_refuted else "cannot tell"
