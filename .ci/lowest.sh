#!/usr/bin/env bash
# The tests, with the lowest version of each dependency that pyproject.toml allows. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
environment="${XDG_CACHE_HOME:-$HOME/.cache}/local-eyes-ci/lowest"
uv venv --quiet --clear --python 3.11 "$environment"
uv pip install --quiet --python "$environment" --resolution lowest-direct --all-extras -r pyproject.toml -e . --group dev
"$environment/bin/python" -m pytest "$@"
