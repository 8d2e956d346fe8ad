#!/usr/bin/env bash
# Create or update .venv, with the Python in .python-version and the versions in environment.yml.
set -euo pipefail
cd "$(dirname "$0")/.."

version=$(<.python-version)
prefix=$PWD/.venv
python=$prefix/bin/python
installed_marker=$prefix/.installed
temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT

has_required_version() {
  [[ $("$1" --version 2>/dev/null) == "Python $version".* ]]
}

# Print the path of a conda client. If none is installed, fetch micromamba with the system's Python.
get_conda() {
  command -v micromamba || command -v mamba || command -v conda || {
    echo "No conda client is installed. Fetching micromamba from conda-forge." >&2
    local bootstrap=$temporary_directory/bootstrap
    python3 -m venv "$bootstrap" >&2 &&
      "$bootstrap/bin/python" -m pip install --quiet py-rattler >&2 &&
      "$bootstrap/bin/python" scripts/fetch_conda_package.py micromamba "$bootstrap/conda" >&2 &&
      echo "$bootstrap/conda/bin/micromamba"
  }
}

install_with_conda() {
  if [[ ! -d $prefix ]]; then
    "$1" env create --prefix "$prefix" --file environment.yml --yes
  else
    # `conda env update` has no --yes option.
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$1" env update --prefix "$prefix" --file environment.yml
  fi
}

install_with_pip() {
  if [[ ! -d $prefix ]]; then
    if ! has_required_version "python$version"; then
      echo "The book needs Python $version. python$version is not on PATH, and conda-forge could not" \
        "be used. Install Python $version or micromamba, then run make again." >&2
      exit 1
    fi
    "python$version" -m venv "$prefix"
  fi
  sed -n 's/^      - //p' environment.yml >"$temporary_directory/requirements.txt" # the pip section
  "$python" -m pip install --requirement "$temporary_directory/requirements.txt"
}

# conda-forge has no spaCy for this Python, so a solver refuses the model's package.
install_spacy_model() {
  local model=$temporary_directory/model
  if "$python" scripts/fetch_conda_package.py "spacy-model-en_core_web_md=3.8.0" "$model"; then
    cp -R "$model/site-packages/." "$prefix/lib/python$version/site-packages"
  else
    "$python" -m spacy download en_core_web_md
  fi
}

if [[ -e $prefix ]] && ! { [[ -e $installed_marker ]] && has_required_version "$python"; }; then
  echo "Replacing .venv, which is incomplete or does not have Python $version."
  rm -rf "$prefix"
fi

if [[ -e $prefix/pyvenv.cfg ]]; then
  install_with_pip
elif conda=$(get_conda); then
  install_with_conda "$conda"
else
  install_with_pip
fi
"$python" -m pip install --no-deps --editable .
touch "$installed_marker"

[[ -d $prefix/lib/python$version/site-packages/en_core_web_md ]] || install_spacy_model
