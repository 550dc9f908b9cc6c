# shellcheck shell=bash
# Talking to GitHub's runner.

set -eo pipefail
# The bash of macOS takes an empty array for an unset one.
if ((BASH_VERSINFO[0] > 3)); then set -u; fi
# The runner reads the two streams apart, and would lose their order.
exec 2>&1

on_windows() {
  [[ $OSTYPE == msys* || $OSTYPE == cygwin* ]]
}

# To the shell a backslash is an escape, and Windows takes slashes too.
if on_windows; then RUNNER_TEMP=${RUNNER_TEMP//\\//}; fi

# Prints the working directory without links, as a program outside the shell spells it.
real_folder() {
  if on_windows; then pwd -W; else pwd -P; fi
}

absolute() {
  if [[ $1 == /* ]] || { on_windows && [[ $1 == ?:* ]]; }; then
    printf '%s\n' "$1"
  else
    printf '%s/%s\n' "$(real_folder)" "$1"
  fi
}

set_output() {
  printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"
}

# The message must be our own text, not an input.
fail() {
  local report initial
  echo "::error title=onnxlint::$1"
  report=$(mktemp -d "$RUNNER_TEMP/onnxlint-XXXXXX")/failure.md
  initial=$(tr '[:lower:]' '[:upper:]' <<<"${1:0:1}")
  printf '## onnxlint could not run\n\n%s.\n' "$initial${1:1}" | tee -a "$GITHUB_STEP_SUMMARY" >"$report"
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
