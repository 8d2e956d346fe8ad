"""Split a report into sentences."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

ABBREVIATIONS = (
    "no nos approx c ca cf e.g i.e vs etc al fig vol pp dr prof mr mrs ms st ae sp spp u.s u.k "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)
# These words start a sentence even after an abbreviation such as "etc.".
SENTENCE_STARTERS = "the a an in as of on this these it there they"

# A line break ends a sentence, unless the line was hard-wrapped for an e-mail or a page.
LINE_BREAK_PATTERN = re.compile(r"\r\n|[\r\n\u2028\u2029]|\\n")
WRAPPED_LINE_PATTERN = re.compile(r".{40,100}(?<![.:;!?])")
LIST_ITEM_PATTERN = re.compile(r"[-–•*·]|\d{1,2}[.)] ")
MISSING_SPACE_PATTERN = re.compile(r"(?<=[a-z0-9)%A-Z]{2}[.!?])(?=[A-Z][a-z]|A )")


class Sentence(NamedTuple):
    """A sentence or heading at ``text[start:end]`` of its report."""

    text: str  # with each run of whitespace collapsed to one space
    start: int
    end: int


def split_sentences(text: str) -> list[Sentence]:
    """Split a report into sentences and headings.

    Parameters
    ----------
    text : str
        English text.

    Returns
    -------
    list of Sentence
        In text order, with character offsets into `text`. Segments without a letter or digit
        are dropped.
    """
    tokenizer = _build_tokenizer()
    sentences = []
    for block_start, block_end in _find_blocks(text):
        matches = MISSING_SPACE_PATTERN.finditer(text, block_start, block_end)
        boundaries = [block_start, *(match.start() for match in matches), block_end]
        for segment_start, segment_end in pairwise(boundaries):
            segment = re.sub(r"\s", " ", text[segment_start:segment_end])
            for relative_start, relative_end in tokenizer.span_tokenize(segment):
                start, end = segment_start + relative_start, segment_start + relative_end
                raw_text = text[start:end]
                if any(map(str.isalnum, raw_text)):
                    indent = len(raw_text) - len(raw_text.lstrip())
                    sentences.append(Sentence(" ".join(raw_text.split()), start + indent, end))
    return sentences


@cache
def _build_tokenizer() -> PunktSentenceTokenizer:
    parameters = PunktParameters()
    parameters.abbrev_types = set(ABBREVIATIONS.split())
    parameters.sent_starters = set(SENTENCE_STARTERS.split())
    return PunktSentenceTokenizer(parameters)


def _find_blocks(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end offset of each line together with its continuation lines."""
    break_offsets = [
        offset for match in LINE_BREAK_PATTERN.finditer(text) for offset in match.span()
    ]
    offsets = [0, *break_offsets, len(text)]
    line_spans = zip(offsets[::2], offsets[1::2], strict=True)
    block_start = 0
    for (start, end), (next_start, next_end) in pairwise(line_spans):
        if not _is_continued(text[start:end].strip(), text[next_start:next_end].strip()):
            yield block_start, end
            block_start = next_start
    yield block_start, len(text)


def _is_continued(line: str, next_line: str) -> bool:
    """Return whether `next_line` continues the sentence of `line`."""
    if not line or not next_line or LIST_ITEM_PATTERN.match(next_line):
        return False
    if WRAPPED_LINE_PATTERN.fullmatch(line):
        return True
    return next_line[0].islower() and line[-1] not in ":;"
