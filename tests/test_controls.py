"""Controls, self-checks and `Chapter`, without a built book."""

import inspect
import os
import socket
import subprocess
import sys
import time

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from helpers.page import Chapter, Choice, Slider, charts, check_answer
from helpers.page.controls import Controls
from helpers.runtime import paths

LOCALHOST = "127.0.0.1"


def compute_view(k, word="cases"):
    dates = pd.date_range("2021-01-02", periods=3, freq="7D")
    return pd.DataFrame({"date": dates, "Line": [1, k, None]}), f"{word} at k = {k}"


def make_controls(**inputs):
    return Controls(compute_view, charts.make_line_chart(["Line"], "Cases"), "A line.", inputs)


def test_widget_updates_only_its_own_figure():
    changed_widget = make_controls(k=Slider("k", [1, 2, 5], default=2)).create_widget()
    other_widget = make_controls(k=Slider("k", [1, 2, 5], default=2)).create_widget()
    toolbar, figure = changed_widget.children
    initial_html = figure.value
    toolbar.children[0].value = 5
    assert "cases at k = 5" in figure.value
    assert figure.value.split("</svg>")[0] != initial_html.split("</svg>")[0]
    assert other_widget.children[1].value == initial_html


def test_widget_shows_progress_indicator_during_update():
    toolbar, _ = make_controls(k=Slider("k", [1, 2])).create_widget().children
    slider, status = toolbar.children
    status_values = []
    status.observe(lambda change: status_values.append(change.new), "value")
    slider.value = 2
    assert ["<progress>" in value for value in status_values] == [True, False]


def test_controls_escape_markup_in_static_html_and_figure():
    markup = "</script><b>bold</b>"
    controls = make_controls(k=Slider("k", [1]), word=Choice("Word", [markup]))
    assert "<b>" not in controls.render_static_html()
    assert "<b>" not in controls.render_figure(k=1, word=markup)


def test_static_html_rejects_state_count_above_limit():
    controls = make_controls(k=Slider("k", range(100)), word=Choice("Word", range(100)))
    with pytest.raises(ValueError, match="10000 combinations of values; the limit is 5000"):
        controls.render_static_html()


def test_check_answer_reports_undefined_wrong_raising_and_correct_answers(capsys):
    for expression in ("my_answer == 1", "False", "len(1)", "True"):
        check_answer(lambda expression=expression: eval(expression), "A hint.")
    messages = capsys.readouterr().out.splitlines()
    undefined_message, wrong_message, exception_message, correct_message = messages
    assert "define `my_answer`" in undefined_message
    assert wrong_message == "Not yet. A hint."
    assert "TypeError" in exception_message
    assert correct_message == "✓ Correct."


@pytest.mark.parametrize(
    ("notebook_stem", "expected_name"), [(None, "01_original"), ("01b_copy", "01b_copy")]
)
def test_chapter_names_result_files_after_executed_notebook(
    notebook_stem, expected_name, tmp_path, monkeypatch
):
    monkeypatch.setenv(paths.BUILD_VARIABLE, str(tmp_path))
    monkeypatch.delenv(paths.CHAPTER_VARIABLE, raising=False)
    if notebook_stem:
        monkeypatch.setenv(paths.CHAPTER_VARIABLE, notebook_stem)
    chapter = Chapter("01_original", "quick", 0, "practice", [])
    chapter.write_results()
    assert chapter.name == expected_name
    assert {path.name.split(".")[0] for path in tmp_path.glob("results/*")} == {expected_name}


def write_slider_notebook(path):
    source = f"""
import pandas as pd
from helpers.page import Chapter, Slider, charts
{inspect.getsource(compute_view)}
chapter = Chapter("slider", "quick", 0, "practice", [])
chart = charts.make_line_chart(["Line"], "Cases")
chapter.show_controls(compute_view, chart, "A line.", k=Slider("k", [1, 2, 5]))
"""
    kernelspec = {"name": "python3", "display_name": "Python 3"}
    notebook = new_notebook(cells=[new_code_cell(source)], metadata={"kernelspec": kernelspec})
    nbformat.write(notebook, path)


def find_free_port():
    with socket.socket() as server_socket:
        server_socket.bind((LOCALHOST, 0))
        return server_socket.getsockname()[1]


def wait_until_listening(server, port):
    """Block until `port` accepts connections or the `server` process exits."""
    while server.poll() is None:
        with socket.socket() as client_socket:
            if client_socket.connect_ex((LOCALHOST, port)) == 0:
                return
        time.sleep(0.2)


@pytest.fixture
def notebook_url(tmp_path):
    """The URL of a notebook with one slider, in a temporary JupyterLab server."""
    write_slider_notebook(tmp_path / "slider.ipynb")
    port = find_free_port()
    token = os.urandom(16).hex()
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        f"--ip={LOCALHOST}",
        f"--port={port}",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = os.environ | {
        "JUPYTER_CONFIG_DIR": str(tmp_path / "config"),
        "JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime"),
        "JUPYTER_TOKEN": token,
    }
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        wait_until_listening(server, port)
        yield f"http://{LOCALHOST}:{port}/lab/tree/slider.ipynb?token={token}"
        server.terminate()


def test_slider_updates_figure_in_jupyterlab(browser, notebook_url):
    page = browser.new_page()
    page.goto(notebook_url)
    expect(page.get_by_text("| Idle")).to_be_visible(timeout=60_000)
    page.locator(".jp-Cell .cm-content").first.press("Control+Enter")
    figure = page.locator(".widget-html-content").last
    expect(figure).to_contain_text("cases at k = 1", timeout=60_000)
    page.locator(".noUi-handle").press("ArrowRight")
    expect(figure).to_contain_text("cases at k = 2", timeout=20_000)
    expect(figure.locator("svg")).to_be_visible()
    page.close()
