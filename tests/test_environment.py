"""scripts/create_environment.sh, with shell scripts in place of the installers that it calls."""

import os
import shutil
import subprocess
import tomllib

import pytest
import yaml
from conftest import ROOT
from packaging.specifiers import SpecifierSet

VERSION = (ROOT / ".python-version").read_text().strip()
SYSTEM_PROGRAMS = ("bash", "dirname", "mktemp", "rm", "mkdir", "cp", "sed", "touch")

# The mock interpreter logs each call. `-m venv` copies it, and it fetches a package by copying too.
MOCK_PYTHON = """
echo "python $*" >>"$LOG"
case "$*" in
  --version) echo "Python {version}.1" ;;
  "-m venv "*) mkdir -p "$3/bin" "$3/lib/python{version}/site-packages"
    touch "$3/pyvenv.cfg"; cp "$0" "$3/bin/python" ;;
  *fetch_conda_package.py*) [[ -z $OFFLINE ]] || exit 1
    mkdir -p "$3/bin" "$3/site-packages/en_core_web_md"; cp "$MOCKS/micromamba" "$3/bin" ;;
esac
"""
MOCK_MICROMAMBA = f"""
echo "micromamba $1 $2" >>"$LOG"
[[ $2 == update || ! -e $4 ]] || exit 1 # like the real one, it refuses an existing directory
mkdir -p "$4/bin" "$4/lib/python{VERSION}/site-packages"
cp "$MOCKS/python{VERSION}" "$4/bin/python"
[[ -z $INTERRUPTED ]]
"""


class Machine:
    """A clone, and a PATH on which `python3` is a later Python than the book's."""

    def __init__(self, directory):
        self.root, self.bin, self.mocks = (directory / name for name in ("clone", "bin", "mocks"))
        self.log = directory / "log"
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        for name in (".python-version", "environment.yml"):
            shutil.copy(ROOT / name, self.root)
        self.bin.mkdir()
        self.mocks.mkdir()
        for name in SYSTEM_PROGRAMS:
            (self.bin / name).symlink_to(shutil.which(name))
        scripts = {
            "python3": MOCK_PYTHON.format(version="3.99"),
            f"python{VERSION}": MOCK_PYTHON.format(version=VERSION),
            "micromamba": MOCK_MICROMAMBA,
        }
        for name, script in scripts.items():
            (self.mocks / name).write_text(f"#!/usr/bin/env bash\n{script}")
            (self.mocks / name).chmod(0o755)
        self.install_program("python3")

    def install_program(self, name):
        shutil.copy(self.mocks / name, self.bin)

    def run_script(self, **variables):
        self.log.write_text("")
        environment = {"PATH": self.bin, "LOG": self.log, "MOCKS": self.mocks} | variables
        script = self.root / "scripts/create_environment.sh"
        return subprocess.run([script], env=environment, capture_output=True, text=True)

    def get_environment_version(self):
        command = [self.root / ".venv/bin/python", "--version"]
        return subprocess.check_output(command, env=os.environ | {"LOG": self.log}, text=True)


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_micromamba_is_fetched_when_no_conda_is_installed(machine):
    assert machine.run_script().returncode == 0
    assert "micromamba env create" in machine.log.read_text()
    assert VERSION in machine.get_environment_version()
    assert (machine.root / f".venv/lib/python{VERSION}/site-packages/en_core_web_md").exists()


def test_pip_uses_the_required_python_when_conda_forge_is_unreachable(machine):
    machine.install_program(f"python{VERSION}")
    assert machine.run_script(OFFLINE="1").returncode == 0
    assert "python -m spacy download en_core_web_md" in machine.log.read_text()
    assert VERSION in machine.get_environment_version()


def test_error_names_the_required_python_when_none_is_available(machine):
    result = machine.run_script(OFFLINE="1")
    assert result.returncode == 1
    assert f"needs Python {VERSION}" in result.stderr
    assert not (machine.root / ".venv").exists()


def test_interrupted_environment_is_replaced(machine):
    assert machine.run_script(INTERRUPTED="1").returncode != 0
    assert machine.run_script().returncode == 0
    assert "micromamba env create" in machine.log.read_text()


def test_environment_with_another_python_is_replaced(machine):
    machine.run_script()
    shutil.copy(machine.mocks / "python3", machine.root / ".venv/bin/python")
    assert machine.run_script().returncode == 0
    assert VERSION in machine.get_environment_version()


def test_complete_environment_is_updated_in_place(machine):
    machine.install_program("micromamba")
    machine.run_script()
    assert machine.run_script().returncode == 0
    assert "micromamba env update" in machine.log.read_text()
    assert "fetch_conda_package" not in machine.log.read_text()


def test_declared_versions_agree():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    environment = yaml.safe_load((ROOT / "environment.yml").read_text())
    assert f"python={VERSION}" in environment["dependencies"]
    candidates = [f"3.{minor}" for minor in range(10, 20)]
    assert list(SpecifierSet(project["requires-python"]).filter(candidates)) == ["3.13", VERSION]
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == project["version"]
    assert f"## {project['version']}" in (ROOT / "CHANGELOG.md").read_text()
