"""Write the weights that `summarise` uses. Run it after any change to the rules or the cues."""

import pandas as pd

from helpers.data.real import who
from helpers.reports.corpus import attach_labels
from helpers.reports.summary import WEIGHTS_PATH, fit_weights


def refit_weights() -> pd.Series:
    """Return the weight of each cue, fitted on "corpus" and "development"; "later" is held out."""
    labels = pd.concat([who.load_labels("corpus"), who.load_labels("development")])
    table = attach_labels(who.load_reports()["text"], labels)
    weights = fit_weights(table["sentence"], table["label"])
    return pd.Series(weights, name="weight").rename_axis("cue")


if __name__ == "__main__":
    refit_weights().round(3).to_csv(WEIGHTS_PATH)
