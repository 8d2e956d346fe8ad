import io
from concurrent.futures import ThreadPoolExecutor

from helpers.runtime.progress import create_progress_bar, track_progress


def get_new_bar_label():
    with create_progress_bar("Training", disable=False) as progress_bar:
        return progress_bar.desc


def test_nested_bars_share_one_line():
    stream = io.StringIO()
    options = {"file": stream, "delay": 0, "mininterval": 0, "disable": False}
    for _ in track_progress("ab", "Networks", **options):
        list(track_progress("abc", "Folds", **options))
    assert "\rNetworks 2/2, Folds: 100%" in stream.getvalue()
    assert "\n" not in stream.getvalue()


def test_label_includes_enclosing_loops_while_a_generator_runs():
    actual = []
    for _ in track_progress("ab", "Networks"):
        actual += track_progress((get_new_bar_label() for _ in range(2)), "Folds", total=2)
    assert actual == [f"Networks {i}/2, Folds {j}/2, Training" for i in (1, 2) for j in (1, 2)]


def test_label_excludes_exited_loops_and_other_threads():
    for _ in track_progress("ab", "Networks"):
        with ThreadPoolExecutor() as pool:
            assert pool.submit(get_new_bar_label).result() == "Training"
        break
    assert get_new_bar_label() == "Training"
