# shellcheck shell=bash
# Talking to GitHub's runner.

set -euo pipefail
# The runner reads the two streams apart, and would lose their order.
exec 2>&1

set_output() {
  printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"
}

# The message must be our own text, not an input.
fail() {
  local report
  echo "::error title=onnxlint::$1"
  report=$(mktemp "$RUNNER_TEMP/onnxlint-XXXXXX.md")
  printf '## onnxlint could not run\n\n%s.\n' "${1^}" | tee -a "$GITHUB_STEP_SUMMARY" >"$report"
  set_output markdown "$report"
  exit 2
}

# Runs a command whose output may quote an input or a file name, which the runner could take for a command.
unheeded() {
  local token status=0
  token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  echo "::stop-commands::$token"
  "$@" || status=$?
  printf '\n::%s::\n' "$token"
  return "$status"
}
