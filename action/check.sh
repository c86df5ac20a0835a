#!/usr/bin/env bash
# Runs `skillfit check` once, for annotations, the job summary and SARIF. Inputs are data: none is evaluated.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

command=("${SKILLFIT:-skillfit}" check --format=github "--report=markdown=$scratch/summary")
[[ -z ${INPUT_SINCE:-} ]] || command+=("--since=$INPUT_SINCE")
[[ -z ${INPUT_BASELINE:-} ]] || command+=("--baseline=$INPUT_BASELINE")
[[ -z ${INPUT_FAIL_ON:-} ]] || command+=("--fail-on=$INPUT_FAIL_ON")
[[ -z ${INPUT_SARIF:-} ]] || command+=("--report=sarif=$INPUT_SARIF")

set -f # split into words, but expand no pattern
for word in ${INPUT_ARGS:-}; do
    command+=("$word")
done
command+=(--)
while read -r path; do
    [[ -z $path ]] || command+=("$path")
done <<<"${INPUT_PATHS:-.}"

status=0
"${command[@]}" 2>"$scratch/errors" || status=$?

if ((status > 1)); then
    cause=$(sed 's/%/%25/g' "$scratch/errors")
    echo "::error title=skillfit could not run::${cause//$'\n'/%0A}"
    printf '## skillfit could not run\n\n%s\n' "$(sed 's/^/    /' "$scratch/errors")" >"$scratch/summary"
else
    cat "$scratch/errors" >&2
fi
if [[ -n ${GITHUB_STEP_SUMMARY:-} && -f $scratch/summary ]]; then
    cat "$scratch/summary" >>"$GITHUB_STEP_SUMMARY"
fi
exit "$status"
