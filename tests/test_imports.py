"""Importing `helpers` has no side effects, and the documented names keep their signatures."""

import inspect
import json
import pkgutil
import subprocess
import sys

import pytest
from conftest import ROOT

import helpers

TENSORFLOW_MODULES = {"helpers.training", "helpers.recurrent", "helpers.runtime.compiled_model"}
ALL_MODULES = {module.name for module in pkgutil.walk_packages(helpers.__path__, "helpers.")}
RELEASED_SIGNATURES = json.loads((ROOT / "tests/inputs/version_1/signatures.json").read_text())

# Third-party libraries change the interpreter too, so they are loaded before the first snapshot.
SIDE_EFFECT_CHECK = """
import copyreg, functools, gc, importlib, logging, os, sys, warnings

def take_snapshot():
    loggers = map(logging.getLogger, ("", "pooch", "tensorflow"))
    return {
        "environment": dict(os.environ),
        "pickling": copyreg.dispatch_table.get(type(functools.cache(len))),
        "frozen objects": gc.get_freeze_count(),
        "loggers": [(logger.level, list(logger.filters)) for logger in loggers],
        "warning filters": list(warnings.filters),
        "pooch": pooch.get_logger().level,
    }

def import_modules():
    for name in sys.argv[1:]:
        importlib.import_module(name)

import pooch
import_modules()
for name in [name for name in sys.modules if name.startswith("helpers")]:
    del sys.modules[name]
copyreg.dispatch_table.pop(type(functools.cache(len)), None)
pooch.get_logger().setLevel("INFO")
os.environ.clear()
expected = take_snapshot()
import_modules()
actual = take_snapshot()
assert actual == expected, [key for key in expected if actual[key] != expected[key]]
"""


def test_import_has_no_side_effects():
    subprocess.run([sys.executable, "-c", SIDE_EFFECT_CHECK, *sorted(ALL_MODULES)], check=True)


def test_only_training_modules_load_a_deep_learning_library():
    code = (
        f"import sys, {', '.join(sorted(ALL_MODULES - TENSORFLOW_MODULES))};"
        "sys.exit(' '.join({'tensorflow', 'torch', 'spacy'} & set(sys.modules)) or None)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(("name", "expected"), RELEASED_SIGNATURES.items())
def test_documented_function_keeps_its_released_parameters(name, expected):
    parameters = inspect.signature(pkgutil.resolve_name(name)).parameters.values()
    actual = [str(parameter.replace(annotation=parameter.empty)) for parameter in parameters]
    assert actual[: len(expected)] == expected
