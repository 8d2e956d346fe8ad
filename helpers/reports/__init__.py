"""Summarise an outbreak report and extract its counts, offline."""

from helpers.reports.counts import Count, count_table, extract_counts
from helpers.reports.sentences import split_sentences
from helpers.reports.summary import ScoredSentence, summarise
from helpers.reports.text import ReportError, read_report
from helpers.reports.totals import pick_total

__all__ = [
    "Count",
    "ReportError",
    "ScoredSentence",
    "count_table",
    "extract_counts",
    "pick_total",
    "read_report",
    "split_sentences",
    "summarise",
]
