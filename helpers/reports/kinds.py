"""Classify a number by its context as a count of cases, of deaths, or of neither."""

import re
from operator import attrgetter
from typing import Literal, NamedTuple

from helpers.reports.quantities import Quantity, find_quantities, is_year_like, normalise_characters

type Kind = Literal["cases", "deaths"]

CONTEXT_LENGTH = 160  # characters on either side of a number

# Regular expression fragments.
FUNCTION_WORD = (
    "of|in|on|at|to|for|from|with|by|and|or|the|a|an|as|is|are|was|were|has|have|had|that|which|who"
    "|where|while|but|including|among|since|per|out|no|not|than|report|reporting"
)
ANIMAL = "animal|bird|poultry|equine|horse|cattle|livestock|pig|monkey|primate"
PLURAL = r"[a-z]+(?<!s)(?<!u)(?<!i)(?<!measle)(?<!rabie)(?<!mer)(?<!sar)(?<!aid)(?<!mump)s"
STATUS = r"(?:(?:laboratory|lab|clinically)[ -]?)?(?:suspect(?:ed)?|probable|possible|confirmed)"
PARENTHETICAL = r"(?: ?\([^()]{0,60}\))?"
MODIFIERS = (
    rf"{PARENTHETICAL}(?:,? +(?:(?:and|or) (?={STATUS}|fatal))?"
    rf"(?!(?:{FUNCTION_WORD}|{PLURAL}|{ANIMAL}|case|death)\b(?!-))"
    rf"(?:type \d|[a-z\"][\w'/\"-]*){PARENTHETICAL}){{0,6}}? +"
)
PEOPLE = (
    "(?:people|persons?|individuals?|patients?|child(?:ren)?|adults?|infants?|m[ae]n|wom[ae]n|others"
    "|(?:fe)?males?|residents?|travell?ers?|workers?|students?|pilgrims?|members?|tourists?)"
)
CASES = r"(?:cases?(?![ -](?:fatality|definition|management|control))|infections?|illnesses)"
DEATHS = "(?:deaths?|fatalit(?:y|ies)(?! rat)|dead|fatal(?: human)? cases?)"
PARTITIVE = r"(?: (?:out )?of (?:them|these|those|whom|which|the(?: [\w,-]+){1,4}?))?"
AUXILIARIES = (
    r"(?:,? (?:who|have|has|had|been|was|were|is|are|also|since|so far|now|later|to|\w+ly))*"
)
DIED = r" (?:died|fatal|dead|killed|succumbed|lost their lives)\b"
ILL = (
    rf" (?:infected|ill|sick|sickened|fell ill|fallen ill|became ill|diagnosed|hospitali[sz]ed"
    rf"|admitted|contracted|(?:tested |test |found )?positive|paraly[sz]ed|{STATUS})\b"
)
LINKING_VERB = (
    r"(?:is|are|was|were|to|to be|at|now|remains?|reach(?:ed|es|ing)?|total(?:l?ed|s|l?ing)"
    r"|exceed\w*|hit|:)"
)
QUALIFIER = r"(?: (?:now|about|around|over|nearly|almost|approximately|more than|at least))? $"
NO_NOUN = rf"(?= ?[,;.()]| *$| (?:{FUNCTION_WORD}|during|this|last|after|so|up|according)\b)"


def _compile_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


# Rules for the text after the number. The first match determines the kind.
SUFFIX_RULES: list[tuple[Kind, re.Pattern[str]]] = [
    ("deaths", _compile_pattern(rf"{MODIFIERS}{DEATHS}\b")),
    ("deaths", _compile_pattern(rf"{MODIFIERS}cases? (?:ha(?:ve|s|d) )?died\b")),
    ("cases", _compile_pattern(rf"{MODIFIERS}{CASES}\b")),
    (
        "deaths",
        _compile_pattern(
            rf"(?:{MODIFIERS}{PEOPLE})?{PARENTHETICAL}{PARTITIVE}{PARENTHETICAL}{AUXILIARIES}{DIED}"
        ),
    ),
    ("deaths", _compile_pattern(rf" of (?:the|these|those)(?: [\d,]+)?{MODIFIERS}{DEATHS}\b")),
    # Example: "brings to 9 the number of cases".
    ("cases", _compile_pattern(rf" the (?:total )?number of{MODIFIERS}{CASES}\b")),
    ("deaths", _compile_pattern(rf" the (?:total )?number of{MODIFIERS}{DEATHS}\b")),
    ("cases", _compile_pattern(rf"{MODIFIERS}(?:patients|hospitali[sz]ations)\b")),
    ("cases", _compile_pattern(rf"{MODIFIERS}{PEOPLE}{PARENTHETICAL}{AUXILIARIES}{ILL}")),
    (
        "cases",
        _compile_pattern(
            rf"{PARENTHETICAL} (?:out )?of (?:the |these |those )?(?:[\w,]+{MODIFIERS})?cases\b"
        ),
    ),
]
# Rules for the text before a number that no noun follows.
PREFIX_RULES: list[tuple[Kind, re.Pattern[str]]] = [
    (
        "deaths",
        _compile_pattern(
            rf"\b(?:toll|deaths|fatalities)\b(?:(?!cases)[^\d;(]){{0,60}}?(?:from [\d, ]+?)?"
            rf"(?: |(?=:)){LINKING_VERB}{QUALIFIER}"
        ),
    ),
    (
        "cases",
        _compile_pattern(
            rf"\b(?:cases|infections|case count|caseload)\b"
            rf"(?:[^;(]|\(\w+\)){{0,140}}?(?: |(?=:)){LINKING_VERB}{QUALIFIER}"
        ),
    ),
]
# Rules for a verb whose object is the number, as in "killed 14 people".
TRANSITIVE_VERB_RULES: list[tuple[Kind, re.Pattern[str]]] = [
    ("deaths", _compile_pattern(rf"\b(?:killed|kills|killing|claimed|deaths? of){QUALIFIER}")),
    ("cases", _compile_pattern(rf"\b(?:infected|infects|sickened|sickens){QUALIFIER}")),
]
# A prefix that marks a number below 100 as an age or a week number, regardless of the suffix.
AGE_OR_WEEK_PATTERN = _compile_pattern(
    rf"\b(?:{PEOPLE}|those)(?: aged)? (?:under|over|below|above) $"
    r"|\b(?:in|during|epi|epidemiological) week $"
)
CAPACITY_PATTERN = _compile_pattern(
    rf"\b(?:can (?:treat|admit|hold)|capacity (?:of|for))(?: up to)?{QUALIFIER}"
)
NO_NOUN_PATTERN = _compile_pattern(NO_NOUN)
HUMAN_OBJECT_PATTERN = _compile_pattern(rf"{MODIFIERS}(?:{PEOPLE}|lives)\b|{NO_NOUN}")
CONDITION_PATTERN = _compile_pattern(rf"{PARENTHETICAL}{PARTITIVE}{AUXILIARIES}{ILL}(?! {PLURAL})")
NON_CASE_SUBJECT_PATTERN = _compile_pattern(
    rf"\b(?:samples?|specimens?|sera|isolates|strains|contacts|population|(?:{ANIMAL})s?)\b"
    r"|\b(?:rates?|ratio|ages?|incidence|median|mean|average)\b[^\d,]*$"
)
LIST_PREFIX_PATTERN = _compile_pattern(
    r"(?:[,;:(]|\b(?:and|which|whom|these|them|including|with)) ?$"
)
LIST_SUFFIX_PATTERN = _compile_pattern(
    rf" ?[,;)]|{PARENTHETICAL} (?:each|were|was|are|had|occurred|in|from|on)\b"
)
CASES_OPENER_PATTERN = _compile_pattern(r"(?:out of|of|among) [a-z ]{0,30}cases,")
DEATHS_PARENTHESIS_PATTERN = _compile_pattern(r"deaths \([^()]*$")
ANNOUNCEMENT_PATTERN = _compile_pattern(
    r"\b(?:reported|confirm(?:ed|ation)|notified|announced|informed)\b"
)
SINGLE_CASE_PATTERN = _compile_pattern(
    rf"(?<!in )\b(an?|another)(?! (?:few|total|number|second|third)\b)"
    rf"(?={MODIFIERS}(?:case|death) (?:of|with|was|has)\b)"
)


class ClassifiedQuantity(NamedTuple):
    """A quantity with the kind that it counts."""

    quantity: Quantity
    kind: Kind | None  # None if it counts neither cases nor deaths
    phrase: str = ""  # the text after the number that determined `kind`


def classify_quantities(sentence: str) -> list[ClassifiedQuantity]:
    """Classify each quantity in a sentence as cases, deaths or neither.

    Parameters
    ----------
    sentence : str
        One English sentence.

    Returns
    -------
    list of ClassifiedQuantity
        In text order. The article in "reported a case of" is a quantity of 1.
    """
    text = normalise_characters(sentence)
    quantities = find_quantities(text)
    if ANNOUNCEMENT_PATTERN.search(text):
        quantities += [Quantity(1, *match.span(1)) for match in SINGLE_CASE_PATTERN.finditer(text)]
    results = []
    seen_kinds: set[Kind] = {"cases"} if CASES_OPENER_PATTERN.match(text) else set()
    previous_kind: Kind | None = "cases"
    for quantity in sorted(quantities, key=attrgetter("start")):
        # A bare number in a list inherits the previous kind, if no other kind has occurred.
        inherited_kind = previous_kind if seen_kinds == {previous_kind} else None
        result = _classify_quantity(text, quantity, inherited_kind)
        results.append(result)
        previous_kind = result.kind
        if result.kind:
            seen_kinds.add(result.kind)
    return results


def _classify_quantity(
    text: str, quantity: Quantity, inherited_kind: Kind | None
) -> ClassifiedQuantity:
    """Apply the rules in priority order. A bare number in a list gets `inherited_kind`."""
    prefix = re.sub(" +", " ", text[max(0, quantity.start - CONTEXT_LENGTH) : quantity.start])
    suffix = re.sub(" +", " ", text[quantity.end : quantity.end + CONTEXT_LENGTH])
    could_be_year = is_year_like(text, quantity)
    if could_be_year and suffix[:1] in (",", ")") and not prefix.endswith("to "):
        return ClassifiedQuantity(quantity, None)
    is_year_range = could_be_year and quantity.value < (quantity.high or 0) < 2100
    if is_year_range or CAPACITY_PATTERN.search(prefix):
        return ClassifiedQuantity(quantity, None)
    if quantity.value < 100 and AGE_OR_WEEK_PATTERN.search(prefix):
        return ClassifiedQuantity(quantity, None)
    for kind, pattern in SUFFIX_RULES:
        if match := pattern.match(suffix):
            return ClassifiedQuantity(quantity, kind, match[0])
    for kind, pattern in TRANSITIVE_VERB_RULES:
        if pattern.search(prefix) and HUMAN_OBJECT_PATTERN.match(suffix):
            return ClassifiedQuantity(quantity, kind)
    if NON_CASE_SUBJECT_PATTERN.search(prefix):
        return ClassifiedQuantity(quantity, None)
    # Example: "of which 23 are confirmed".
    if not could_be_year and (match := CONDITION_PATTERN.match(suffix)):
        kind = "deaths" if DEATHS_PARENTHESIS_PATTERN.search(prefix) else "cases"
        return ClassifiedQuantity(quantity, kind, match[0])
    for kind, pattern in PREFIX_RULES:
        if NO_NOUN_PATTERN.match(suffix) and pattern.search(prefix):
            return ClassifiedQuantity(quantity, kind)
    # Example: "12 cases: 5 in Lima and 7 in Piura".
    if (
        not could_be_year
        and LIST_PREFIX_PATTERN.search(prefix)
        and LIST_SUFFIX_PATTERN.match(suffix)
    ):
        return ClassifiedQuantity(quantity, inherited_kind)
    return ClassifiedQuantity(quantity, None)
