#!/usr/bin/env bash
# Installs the Action's own copy of skillfit into an environment of its own, and outputs the program's path.
set -euo pipefail

# Python runs with -I throughout, so that a module in the checked repository cannot stand in for venv or pip.
python=${INPUT_PYTHON:-python3}
if ! "$python" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "::error title=skillfit::skillfit needs Python 3.11 or later; run actions/setup-python first"
    exit 2
fi

environment=$(mktemp -d "$RUNNER_TEMP/skillfit.XXXXXX")
"$python" -I -m venv "$environment"
programs=$environment/bin
[[ -d $programs ]] || programs=$environment/Scripts
"$programs/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
echo "skillfit=$programs/skillfit" >>"$GITHUB_OUTPUT"
