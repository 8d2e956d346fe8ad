"""The known column headings. To support another heading, extend its pattern here."""

import re
from collections.abc import Iterable

from helpers.tables.errors import TableError, format_values


def _match_word(*alternatives: str) -> str:
    """Return a pattern for any heading that holds one of `alternatives` as whole words."""
    return f"(.* )?({'|'.join(alternatives)})( .*)?"


# Each pattern matches a whole heading after `normalise_heading`.
# Periods
YEAR_WORDS = "year|yr|(melde)?jahr|année|annee|año|ano|anno|jaar|rok|år|έτος|год"
WEEK_WORDS = (
    "week|wk|kw|(kalender|melde)?woche|semaine|semana|settimana|vecka|uke|uge|tydzień|εβδομάδα"
    "|неделя"
)
YEAR_PATTERN = f"(iso|mmwr|epi)? ?({YEAR_WORDS})"
LOOSE_YEAR_PATTERN = _match_word(YEAR_PATTERN)
SEASON_PATTERN = _match_word("(flu)?season|saison|temporada|stagione|seizoen")
MONTH_PATTERN = "(year ?)?month|mo|mon|monat|mois|mes|mês|mese|maand|μήνας"
WEEK_PATTERN = (
    "(year|iso|mmwr|epi|epidemiological|calendar|report)? ?(year ?)?"
    f"({WEEK_WORDS})( no| nr| num| number| epidemiol.gica)?"
)
LOOSE_WEEK_PATTERN = _match_word(WEEK_PATTERN, "se|sem")
ISO_WEEK_PATTERN = _match_word("iso.*|kw|(kalender|melde)woche")
MMWR_WEEK_PATTERN = _match_word("mmwr.*|epi ?w.*|cdc")
DAY_PATTERN = "day|dy|tag|jour|día|dia|giorno"
DAY_OF_YEAR_PATTERN = "doy|day of year"
DATE_PATTERN = _match_word("date|.*datum|fecha|period") + "|data|time|ημερομηνία|дата"
CALENDAR_PATTERN = "|".join(
    [YEAR_PATTERN, MONTH_PATTERN, WEEK_PATTERN, DAY_PATTERN, DAY_OF_YEAR_PATTERN]
)
_START_WORDS = "start|begin|commenc|in[ií]cio|d[ée]but|anfang|inizio"
WEEK_START_PATTERN = (
    f".*({WEEK_WORDS}|wochen).*({_START_WORDS}).*|.*({_START_WORDS}).*({WEEK_WORDS}).*|week of|w c"
)
PERIOD_END_PATTERN = r"(.* )?(week ?)?end(ing)? ?(date)?( .*)?"

# Regions, from the coarsest level to the finest
REGION_LEVEL_PATTERNS = [
    _match_word(f"({words})")
    for words in (
        "(who|flu) ?region|continent",
        "country|countries ?and ?territories|entity|pays|pa[ií]s|land",
        "(sub|hhs|health)?region|région|región|regione|regi[ãa]o|area|territory|geo|регион",
        "state|province|provinc[ií]a|governorate|jurisdiction|bundesland|estado|uf|d[ée]partement"
        "|departamento|lib dep|adm(in)? ?1",
        "county|district|distrito|city|location|station|site|place|(land)?kreis|munic[ií]pio"
        "|municipality|cidade|gemeente|commune|lhd|lga|health zone|org(anisation)? ?unit ?name"
        "|adm(in)? ?[23]",
    )
]
REGION_PATTERN = "|".join(REGION_LEVEL_PATTERNS)
# A heading that mentions a region and names something else, as "region type" does.
REGION_ATTRIBUTE_PATTERN = _match_word("type|level|category|status|resolution|birth")
REGION_CODE_PATTERN = (
    r"((who|country|sub|hhs|health) ?)?(region|country|state|province|county|district|city|location"
    r"|area|entity|jurisdiction|territory|station|site|place|geo)( ?(name|code|id|value))?"
    r"|(.* )?(fips|zip|geo ?code)|dep|reg"
)

# Strata and metadata
STRATUM_PATTERN = (
    "indicator|age( ?(group|category|band|class))?|alter(sgruppe)?|edad|idade|race( category)?"
    "|sex( category)?|sexo|sexe|gender|geschlecht|disease|krankheit|pathogen((sub)?type)?"
    "|survtype|variable|origin source|(.* )?(site|surveillance) type|indicateur|classe (d )?[aâ]ge"
)
DISEASE_PATTERN = "disease|krankheit|pathogen|diagnosis|condition|enfermedad|maladie|doença"
IDENTIFIER_PATTERN = "(.* )?(fips|code|id|zip)"
PERSON_ID_PATTERN = "(case|patient|person|fall|caso) ?id|id (caso|paciente)"
PERSON_PATTERN = f"{PERSON_ID_PATTERN}|age( years)?|alter|edad|idade|âge"
COORDINATE_PATTERN = "lat|latitude|lon|long|longitude"
UNNAMED_PATTERN = r"unnamed \d+"

# Flags. Each word also marks a row where it stands in a cell.
INCOMPLETE_PATTERN = _match_word(
    "incomplete?|incomplet[oa]s?|partial|parcial|partiel|unvollständig"
)
PROVISIONAL_PATTERN = _match_word(
    "provision?al|provisoire|provis[oó]ri[oa]|provvisorio|prelimin.*|vorläufig|voorlopig",
    "reporting delay",
)
COMPLETE_PATTERN = "(is |data |week )?(complete|completo|final|vollständig)"

# Measures
CASES_PATTERN = "((new|daily|weekly) )?(cases|casos|cas|casi|fälle)"
COUNT_WORDS = (
    "cases?|cas|casos|casi|f[aä]lle|fall|counts?|n|number|anzahl|aantal|confirmed|deaths?|infections?"
    "|admissions?|notifications?|positives?|visits|consultations|tests"
)
COUNT_PATTERN = _match_word(COUNT_WORDS)
NEW_PATTERN = (
    f"(.* )?(new|neue?|nuevos|novos|nouveaux|nuovi)( (.* )?({COUNT_WORDS}|hospital.*)( .*)?)?"
)
PER_PERIOD_PATTERN = _match_word("daily|weekly|incidence|inc")
CUMULATIVE_PATTERN = ".*(?<!non)(?<!non )([ck]umul|acumulad).*|" + _match_word(
    "cum|running total|to date"
)
YEAR_TO_DATE_PATTERN = _match_word(r"ytd|year to date|cum \d{4}")
PROPORTION_PATTERN = _match_word("percent.*|pct|share|proportion|positivity|positive rate|anteil")
AVERAGE_PATTERN = _match_word("average|avg|mean|smoothed|mittel.*|moyenne|m[eé]dia|promedio")
RATE_PATTERN = _match_word("rates?|per 100.*|per million|incidence|inzidenz|tasa|taxa|taux")
ROLLING_PATTERN = _match_word("rolling|moving|trailing|gleitend.*|glissante?s?|m[oó]vil")
WINDOW_PATTERN = r"(\d+) ?(?:(d|days?|tagen?|jours|d[ií]as|giorni)|weeks|week (?:sum|total))\b"
STOCK_PATTERN = _match_word(
    "currently|occupancy|occupied|census|prevalence|active|aktive|activos|inpatients|beds?|belegt.*",
    "(in|on) (hospital|icu|intensive care|ventilators?|isolation)|(hospital|hosp|icu) patients",
    "current(?! week)",
)
MEASURE_PATTERN = "|".join(
    [
        COUNT_PATTERN,
        CUMULATIVE_PATTERN,
        PROPORTION_PATTERN,
        AVERAGE_PATTERN,
        RATE_PATTERN,
        STOCK_PATTERN,
        _match_word("value|population|temp.*|rain.*|humidity|hospitali.*|patients|ili"),
    ]
)

HEADLINE_PATTERN = "(news |article )?(headline|title)s?"


def normalise_heading(heading: object) -> str:
    """Fold the letter case of a heading, and put spaces between its words.

    Parameters
    ----------
    heading : object
        A column name, such as "Week_Start".

    Returns
    -------
    str
        For example "week start".
    """
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", str(heading))
    return re.sub(r"[\W_]+", " ", words.casefold()).strip()


def is_match(heading: object, *patterns: str) -> bool:
    """Test a heading against patterns.

    Parameters
    ----------
    heading : object
        A column name.
    *patterns : str
        Regular expressions.

    Returns
    -------
    bool
        Whether one of them matches the whole normalised heading.
    """
    words = normalise_heading(heading)
    return any(re.fullmatch(pattern, words) for pattern in patterns)


def is_headline_heading(text: str) -> bool:
    """Test whether a cell names a column of headlines.

    Parameters
    ----------
    text : str
        The cell.

    Returns
    -------
    bool
        Whether it matches `HEADLINE_PATTERN`.
    """
    return is_match(text, HEADLINE_PATTERN)


def match_columns(columns: Iterable[str], *patterns: str) -> list[str]:
    """Select the columns whose heading matches a pattern.

    Parameters
    ----------
    columns : iterable of str
        Column names, or a DataFrame.
    *patterns : str
        Regular expressions, as for `is_match`.

    Returns
    -------
    list of str
        The matching names, in their original order.
    """
    return [column for column in columns if is_match(column, *patterns)]


def find_column(columns: Iterable[str], name: str) -> str:
    """Find the column that an option names.

    Parameters
    ----------
    columns : iterable of str
        Column names, or a DataFrame.
    name : str
        The option's value, in any letter case. An exact match is preferred.

    Returns
    -------
    str
        The name as the file spells it.

    Raises
    ------
    TableError
        If no column has that name.
    """
    matches = [column for column in columns if column.casefold() == name.strip().casefold()]
    if not matches:
        raise TableError(f"there is no column {name!r}. Choose from {format_values(columns)}.")
    return name if name in matches else matches[0]
