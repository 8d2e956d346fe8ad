"""The cache, the mirror and download failures, against a local HTTP server."""

import hashlib
import http.server
import logging
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import pooch
import pytest

from helpers.data import downloads, registry
from helpers.data.registry import DataError, RegisteredFile
from helpers.runtime import paths
from helpers.tooling.cli import main

CONTENT = b"week,cases\n" * 5000


class RouteHandler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path == "/missing":
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        body = CONTENT.upper() if self.path == "/corrupt" else CONTENT
        self.wfile.write(body[:1000])
        if self.path != "/truncated":
            if self.path == "/slow":
                time.sleep(0.5)
            self.wfile.write(body[1000:])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv(paths.CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv(downloads.MIRROR_VARIABLE, raising=False)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), RouteHandler) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def make_registered_file(server, route, name="counts.csv"):
    url = f"http://127.0.0.1:{server.server_port}/{route}"
    checksum = hashlib.sha256(CONTENT).hexdigest()
    return RegisteredFile("example", name, len(CONTENT), checksum, "MIT", "Publisher", url)


def list_cached_files():
    return [path for path in paths.get_cache_directory().rglob("*") if path.is_file()]


def test_fetch_files_downloads_once_and_then_uses_the_cache(server):
    for _ in range(2):
        [path] = downloads.fetch_files([make_registered_file(server, "valid")])
    assert path.read_bytes() == CONTENT
    assert server.requests == ["/valid"]


def test_fetch_files_logs_nothing_and_restores_the_pooch_logger(server, caplog, monkeypatch):
    logger = pooch.get_logger()
    monkeypatch.setattr(logger, "handlers", [caplog.handler])
    downloads.fetch_files([make_registered_file(server, "valid")])
    assert caplog.messages == []
    logger.info("After the download.")
    assert caplog.messages == ["After the download."]


def test_downloads_import_does_not_change_the_pooch_log_level():
    code = "import pooch, helpers.data.downloads; print(pooch.get_logger().level)"
    assert int(subprocess.check_output([sys.executable, "-c", code])) == logging.NOTSET


@pytest.mark.parametrize(
    ("route", "message"),
    [
        ("missing", "404.*OUTBREAK_SIGNALS_MIRROR"),
        ("truncated", "interrupted.*try again"),
        ("corrupt", "wrong checksum.*log in"),
    ],
)
def test_failed_download_names_file_and_remedy_and_caches_nothing(server, route, message):
    with pytest.raises(DataError, match=f"example/counts.csv.*{message}"):
        downloads.fetch_files([make_registered_file(server, route)])
    assert list_cached_files() == []


def test_fetch_files_is_safe_across_concurrent_processes(server):
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
        files = [make_registered_file(server, "slow")]
        [first_path], [second_path] = pool.map(downloads.fetch_files, [files, files])
    assert list_cached_files() == [first_path] == [second_path]
    assert first_path.read_bytes() == CONTENT


def test_mirror_serves_files_without_a_request(server, tmp_path, monkeypatch, capsys):
    file = make_registered_file(server, "valid")
    monkeypatch.setattr(registry, "list_files", lambda *_: [file])
    main(["data", "--mirror", str(tmp_path / "mirror")])
    assert "1/1" in capsys.readouterr().out
    assert (tmp_path / "mirror" / file.name).stat().st_mode & 0o044

    monkeypatch.setenv(paths.CACHE_VARIABLE, str(tmp_path / "student"))
    monkeypatch.setenv(downloads.MIRROR_VARIABLE, str(tmp_path / "mirror"))
    assert downloads.fetch_file("example", "counts.csv").read_bytes() == CONTENT
    assert len(server.requests) == 1


@pytest.mark.parametrize("directory_name", ["cache", "mirror"])
def test_corrupt_local_copy_raises_even_with_data_auto(
    server, tmp_path, monkeypatch, directory_name
):
    monkeypatch.setattr(registry, "list_files", lambda *_: [make_registered_file(server, "valid")])
    monkeypatch.setenv(downloads.MIRROR_VARIABLE, str(tmp_path / "mirror"))
    (tmp_path / directory_name / "example").mkdir(parents=True)
    (tmp_path / directory_name / "example/counts.csv").write_bytes(b"corrupt")
    with pytest.raises(DataError, match="wrong checksum"):
        downloads.should_use_real_data("auto", ["example"])
    assert list_cached_files() == []


def test_unreachable_files_fall_back_with_auto_and_raise_with_real(server, monkeypatch):
    with socket.socket() as unused_socket:
        unused_socket.bind(("127.0.0.1", 0))  # bound but not listening
        url = f"http://127.0.0.1:{unused_socket.getsockname()[1]}/"
        files = [
            replace(make_registered_file(server, "", name), url=url) for name in ("a.csv", "b.csv")
        ]
        monkeypatch.setattr(registry, "list_files", lambda *_: files)
        assert not downloads.should_use_real_data("auto", ["example"])
        with pytest.raises(DataError, match=r"Still missing: example/a.csv, example/b.csv"):
            downloads.should_use_real_data("real", ["example"])


def test_data_auto_selects_real_data_and_practice_sends_no_request(server, monkeypatch):
    monkeypatch.setattr(registry, "list_files", lambda *_: [make_registered_file(server, "valid")])
    assert not downloads.should_use_real_data("practice", ["example"])
    assert server.requests == []
    assert downloads.should_use_real_data("auto", ["example"])


def test_data_command_error_names_an_unknown_dataset():
    with pytest.raises(SystemExit, match=r"Unknown data set: salmonela.*salmonella"):
        main(["data", "salmonela"])
