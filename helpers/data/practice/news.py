"""A simulated newspaper, in which an invented disease breaks out on a known day.

Its headlines are templates filled in at random. No place or disease in them exists.
"""

import numpy as np
import pandas as pd

OUTBREAK_START = pd.Timestamp("2020-01-06")  # the first story on the new disease
NEW_DISEASE, NEW_TAG = "Quorvex", "Coronavirus (2019-nCoV)"  # the tag is that of the real data

PLACEHOLDER_VALUES = {
    "place": [
        "Aldmoor",
        "Brevia",
        "Corvane",
        "Dunmere",
        "Elstrand",
        "Farrowby",
        "Galdor",
        "Hexley",
    ],
    "subject": [
        "Mayor",
        "Council",
        "Court",
        "Union",
        "Museum",
        "Bank",
        "Coach",
        "School",
        "Senate",
    ],
    "verb": ["Backs", "Rejects", "Delays", "Debates", "Unveils", "Defends", "Cuts", "Questions"],
    "topic": [
        "Budget",
        "Bridge",
        "Tax Plan",
        "Stadium",
        "Merger",
        "Festival",
        "Railway",
        "Pay Deal",
    ],
    "vice": ["Fraud", "Loneliness", "Bad Parking", "Bicycle Theft"],
    "people": ["Children", "Farmers", "Nurses", "Travelers", "Patients", "Villagers"],
    "number": ["2", "7", "12", "40", "115", "1,200"],
}
ORDINARY_TEMPLATES = [
    "{place} {subject} {verb} the {topic}",
    "{subject} {verb} a ${number} Million {topic} in {place}",
    "Why the {subject} of {place} {verb} the {topic} for {people}",
]
METAPHOR_TEMPLATES = [
    "An Epidemic of {vice} in {place}",
    "{subject} Blames {topic} for an Outbreak of {vice}",
]
OUTBREAK_TEMPLATES = [  # the first three contain a keyword
    "{disease} Outbreak Sickens {number} {people} in {place}",
    "{place} Orders a Quarantine of {people} as {disease} Spreads",
    "{people} Flee the {disease} Epidemic in {place}",
    "{disease} Infects {number} {people} in {place}",
    "Doctors in {place} Trace {number} Cases of {disease}",
    "{disease} Spreads Among {people}, and {number} Fall Sick",
]
OLD_DISEASES = ["Marnith Fever", "Teshka Virus", "Grellpox"]


def load_nyt_headlines() -> pd.DataFrame:
    """Simulate the date, headline and tags (joined by "|") of articles from 2016 to 2020."""
    rng = np.random.default_rng(0)
    rows: list[tuple[pd.Timestamp, str | None, str]] = []
    for day in pd.date_range("2016-01-01", "2020-12-31"):
        for _ in range(rng.poisson(8)):
            rows.append((day, _generate_headline(ORDINARY_TEMPLATES, rng), "Politics"))
        for _ in range(rng.poisson(0.04)):
            rows.append((day, _generate_headline(METAPHOR_TEMPLATES, rng), "Crime"))
        for disease in rng.choice(OLD_DISEASES, rng.poisson(0.3)):
            tags = f"{disease}|Epidemics" if rng.random() < 0.6 else disease  # tags are incomplete
            rows.append((day, _generate_headline(OUTBREAK_TEMPLATES, rng, disease), tags))
        if day >= OUTBREAK_START:
            story_count = 1 + rng.poisson(min((day - OUTBREAK_START).days / 5, 2))
            for _ in range(story_count):
                rows.append(
                    (day, _generate_headline(OUTBREAK_TEMPLATES, rng, NEW_DISEASE), NEW_TAG)
                )
        if day.day == 1:
            rows += [(day, "Quotation of the Day", ""), (day, None, "")]
    return pd.DataFrame(rows, columns=["date", "headline", "tags"])


def load_labelled_articles() -> pd.DataFrame:
    """Simulate 60 relevant and 70 irrelevant titles, in the columns headline and relevant."""
    rng = np.random.default_rng(1)
    relevant = [_generate_headline(OUTBREAK_TEMPLATES, rng, "Hoof Blight") for _ in range(60)]
    irrelevant_templates = [*ORDINARY_TEMPLATES, "Hoof Blight Drug Market Grows"]
    irrelevant = [_generate_headline(irrelevant_templates, rng) for _ in range(70)]
    return pd.DataFrame({"headline": relevant + irrelevant, "relevant": np.arange(130) < 60})


def _generate_headline(templates: list[str], rng: np.random.Generator, disease: str = "") -> str:
    """Return one of `templates` at random, with random values for its placeholders."""
    template_draw, *word_draws = rng.random(1 + len(PLACEHOLDER_VALUES))
    words = {
        placeholder: options[int(draw * len(options))]
        for (placeholder, options), draw in zip(PLACEHOLDER_VALUES.items(), word_draws, strict=True)
    }
    template = templates[int(template_draw * len(templates))]
    return template.format(disease=disease, **words)
