"""Simulated outbreak reports: planted case sentences and totals, among numeric distractors."""

from functools import cache

import numpy as np
import pandas as pd

from helpers.data.labels import hash_sentence

CITY_BY_COUNTRY = {"Peru": "Lima", "India": "Delhi", "Kenya": "Mombasa", "Indonesia": "Surabaya"}
TOTAL_TEMPLATES = [
    "As of {day}, {country} has reported a total of {total} cases, including {deaths} deaths.",
    "In {country} the number of cases rose to {total} on {day}, and {deaths} people have died.",
]
COUNT_TEMPLATES = [
    "Hospitals in {city} admitted {subtotal} new suspected cases last week.",
    "Officials said that {deaths} patients died before they reached a clinic.",
    "Of the samples that were tested, {subtotal} were positive.",
    "An earlier outbreak in {past_year} caused {distractor} cases.",
    "Twelve children fell ill in one school.",
]
DISTRACTOR_TEMPLATES = [
    "Teams sprayed {distractor} houses in {city}.",
    "Most cases were in people aged 15 to 45 years.",
    "Dengue virus type 2 was found in the first cases.",
    "Mosquitoes breed in stored water, which households should cover.",
    "The ministry has trained {subtotal} nurses, and has asked clinics to report all cases.",
    "No restriction on travel is advised.",
    "The campaign will reach {distractor} people when the vaccine arrives.",
    "Public health response",
    "Heavy rain fell in the weeks before the outbreak began.",
]
LABEL_NOISE_RATE = 0.03  # the share of labels that are flipped, so that no model is perfect


@cache
def _simulate_corpus() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the reports, indexed by report ID, and the labels of all their sentences."""
    rng = np.random.default_rng(0)
    report_rows, label_rows = {}, []
    for date in pd.date_range("1996-01-15", "2025-12-31", freq="61D"):
        report_id = f"simulated-{date:%Y-%m-%d}"
        country = str(rng.choice(list(CITY_BY_COUNTRY)))
        total = int(10 ** rng.uniform(2, 4.5))
        coded_values = {"country": country, "total": total, "deaths": 2 + total // 90}
        placeholder_values = coded_values | {
            "total": f"{total:,}",
            "city": CITY_BY_COUNTRY[country],
            "subtotal": total // 7,
            "day": f"{date.day} {date:%B %Y}",
            "past_year": date.year - 6,
            "distractor": f"{rng.integers(100, 9000):,}",
        }
        body_templates = [
            *rng.choice(COUNT_TEMPLATES, 2, replace=False),
            *rng.choice(DISTRACTOR_TEMPLATES, 6, replace=False),
        ]
        templates = [
            "Simulated report on dengue",
            rng.choice(TOTAL_TEMPLATES),
            *rng.permutation(body_templates),
        ]
        sentences = [template.format(**placeholder_values) for template in templates]
        report_rows[report_id] = coded_values | {"date": date, "text": "\n\n".join(sentences)}
        for template, sentence in zip(templates, sentences, strict=True):
            is_case_sentence = template in TOTAL_TEMPLATES + COUNT_TEMPLATES
            is_flipped = rng.random() < LABEL_NOISE_RATE
            label = int(is_case_sentence != is_flipped)
            label_rows.append((report_id, hash_sentence(sentence), label))
    reports = pd.DataFrame.from_dict(report_rows, orient="index").rename_axis("report")
    return reports, pd.DataFrame(label_rows, columns=["report", "hash", "label"])


def load_reports() -> pd.DataFrame:
    """Simulate the date and text of one report every 61 days, indexed by report ID."""
    reports, _ = _simulate_corpus()
    return reports[["date", "text"]].copy()


def load_coded_reports() -> pd.DataFrame:
    """Return the planted totals and deaths of the reports up to 2019. The other counts are NaN."""
    reports, _ = _simulate_corpus()
    table = reports.query("date < '2020'").assign(disease="Dengue fever")
    columns = ["disease", "country", "total", "suspected", "probable", "confirmed", "deaths"]
    return table.reindex(columns=columns).astype({"total": float, "deaths": float})


def load_labels(part: str) -> pd.DataFrame:
    """Return the noisy sentence labels of one set of simulated reports.

    Parameters
    ----------
    part : {"corpus", "development", "later"}
        Name of the label set.

    Returns
    -------
    DataFrame
        One row per sentence, with the columns report, hash and label (1 for a case sentence).
    """
    reports, labels = _simulate_corpus()
    row_slices = {"corpus": slice(30), "development": slice(30, 45), "later": slice(120, 135)}
    report_ids = reports.index[row_slices[part]]
    return labels[labels["report"].isin(report_ids)].reset_index(drop=True)
