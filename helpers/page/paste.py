"""A widget that highlights the summary of a pasted report. It requires a kernel."""

import html

import ipywidgets

from helpers.page.counts import format_counts
from helpers.reports import ReportError, count_table, extract_counts, summarise


def create_paste_box() -> ipywidgets.VBox:
    """Return a widget with a text area, a threshold slider and the highlighted report."""
    text_area = ipywidgets.Textarea(placeholder="Paste a report", rows=8, layout={"width": "95%"})
    threshold_slider = ipywidgets.FloatSlider(0.5, min=0, max=1, step=0.05, description="Threshold")
    output = ipywidgets.HTML()

    def update_output(_change: object) -> None:
        output.value = highlight_summary(text_area.value, threshold_slider.value)

    text_area.observe(update_output, "value")
    threshold_slider.observe(update_output, "value")
    return ipywidgets.VBox([text_area, threshold_slider, output])


def highlight_summary(text: str, threshold: float) -> str:
    """Render a report with its summary sentences highlighted, followed by its counts.

    Parameters
    ----------
    text : str
        The report, as plain text.
    threshold : float
        The score threshold of `helpers.reports.summarise`, from 0 to 1.

    Returns
    -------
    str
        HTML. If `text` causes a `ReportError`, it contains only the error message.
    """
    try:
        summary_sentences = summarise(text, threshold)
        counts = count_table(extract_counts(text))
    except ReportError as error:
        return f"<p>{html.escape(str(error))}</p>"

    fragments = []
    offset = 0
    for _, _, start, end in summary_sentences:
        fragments.append(_escape_html(text[offset:start]))
        fragments.append(f"<mark>{_escape_html(text[start:end])}</mark>")
        offset = end
    fragments.append(_escape_html(text[offset:]))
    report_html = f'<p style="white-space: pre-wrap">{"".join(fragments)}</p>'

    if counts.empty:
        return report_html + "<p>No counts were found.</p>"
    table_html = format_counts(counts).to_html(index=False, border=0, col_space=80, justify="left")
    return report_html + table_html


def _escape_html(text: str) -> str:
    """Escape `text`, and wrap each "$" so that a pair of them is not typeset as a formula."""
    return html.escape(text).replace("$", "<span>$</span>")
