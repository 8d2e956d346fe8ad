"""A widget that builds a bulletin from uploaded files. It requires a kernel."""

import html
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

import ipywidgets

INPUT_KINDS = ("cases", "searches", "weather", "headlines", "reports")

type Uploads = Mapping[str, Mapping[str, bytes]]  # input kind -> file name -> content


def create_upload_box(output_directory: str = "my_bulletin") -> ipywidgets.VBox:
    """Create a form that uploads input files and displays their bulletin.

    Parameters
    ----------
    output_directory : str
        The directory to which the bulletin's files are written.

    Returns
    -------
    ipywidgets.VBox
        A row of upload buttons, a row with the options and the submit button, and the output.
    """
    upload_widgets = {
        kind: ipywidgets.FileUpload(description=kind.capitalize(), multiple=kind == "reports")
        for kind in INPUT_KINDS
    }
    option_fields = {
        name: ipywidgets.Text(description=name.capitalize()) for name in ("region", "column")
    }
    submit_button = ipywidgets.Button(description="Make the bulletin", button_style="primary")
    output = ipywidgets.HTML()

    def submit_form(_button: object) -> None:
        output.value = "<p>Working… Headlines take a minute or two the first time.</p>"
        uploads = {kind: _read_uploaded_files(widget) for kind, widget in upload_widgets.items()}
        options = [
            f"--{name}={field.value}" for name, field in option_fields.items() if field.value
        ]
        output.value = run_bulletin_command(uploads, options, Path(output_directory))

    submit_button.on_click(submit_form)
    row_layout = {"flex_flow": "row wrap"}
    upload_row = ipywidgets.HBox(list(upload_widgets.values()), layout=row_layout)
    option_row = ipywidgets.HBox([*option_fields.values(), submit_button], layout=row_layout)
    return ipywidgets.VBox([upload_row, option_row, output])


def run_bulletin_command(uploads: Uploads, options: list[str], output_directory: Path) -> str:
    """Run ``outbreak-signals bulletin`` in a subprocess, on temporary copies of uploaded files.

    Parameters
    ----------
    uploads : mapping
        For each of the `INPUT_KINDS`, the content of its files by file name. Only "cases" is
        required. The temporary copies are deleted when the command exits.
    options : list of str
        Additional command-line options, such as ``--region=Attica``.
    output_directory : pathlib.Path
        The directory to which the bulletin's files are written.

    Returns
    -------
    str
        HTML: the bulletin in a sandboxed ``<iframe>``, or the error message.
    """
    if not uploads.get("cases"):
        return "<p>Upload a file of cases first.</p>"
    command = [sys.executable, "-m", "helpers.tooling.cli", "bulletin", f"--out={output_directory}"]
    with tempfile.TemporaryDirectory() as temporary_directory:
        input_options = _write_uploads(uploads, Path(temporary_directory))
        process = subprocess.run(
            [*command, *options, *input_options],
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"PYTHONUTF8": "1"},
        )
    if process.returncode != 0:
        return f"<pre>{html.escape(process.stderr.strip())}</pre>"
    page = html.escape((output_directory / "bulletin.html").read_text(encoding="utf-8"))
    return (
        f"<p>Saved in <code>{html.escape(str(output_directory.resolve()))}</code>.</p>"
        f'<iframe title="Your bulletin" sandbox srcdoc="{page}" width="100%" height="700"></iframe>'
    )


def _write_uploads(uploads: Uploads, directory: Path) -> list[str]:
    """Write `uploads` under `directory`, and return the command-line options for their paths."""
    options = []
    for kind in INPUT_KINDS:
        if not uploads.get(kind):
            continue
        kind_directory = directory / kind
        kind_directory.mkdir()
        for file_name, content in uploads[kind].items():
            file_path = kind_directory / Path(file_name).name
            file_path.write_bytes(content)
        # --reports takes a directory, and every other option takes a single file.
        input_path = kind_directory if kind == "reports" else file_path
        options.append(f"--{kind}={input_path}")
    return options


def _read_uploaded_files(widget: ipywidgets.FileUpload) -> dict[str, bytes]:
    """Return the content of each file in `widget`, by file name."""
    if isinstance(widget.value, dict):  # ipywidgets 7, as on Colab
        return {name: file["content"] for name, file in widget.value.items()}
    return {file["name"]: bytes(file["content"]) for file in widget.value}
