#!/bin/bash
# Lints, compares with the base, and writes the step summary. action.yml sets the variables.
# shellcheck disable=SC2329  # `unheeded` calls the functions that look unused.

# shellcheck source=integrations/github/runner.sh
source "${BASH_SOURCE[0]%/*}/runner.sh"
# shellcheck source=integrations/github/checkout.sh
source "${BASH_SOURCE[0]%/*}/checkout.sh"

# GitHub takes 65,536 characters in a comment, and 1 MiB in a step's summary. The rest is for what a script adds.
room_in_comment=60000
room_in_summary=1000000
shorten=$GITHUB_ACTION_PATH/integrations/github/shorten.awk

# Sets `lines` to the lines of an input that are not blank, without the white space around them.
lines_of() {
  local line
  lines=()
  while read -r line; do
    if [[ $line ]]; then lines+=("$line"); fi
  done <<<"${1//$'\r'/}"
}

# A pull request is checked out as a merge, whose first parent can be newer than the base in the event.
default_base() {
  local parents
  if [[ $GITHUB_EVENT_NAME == pull_request && $(git rev-parse HEAD 2>/dev/null) == "$GITHUB_SHA" ]]; then
    read -ra parents <<<"$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')"
    if ((${#parents[@]} == 2)); then
      echo "${parents[0]}"
      return
    fi
  fi
  echo "$EVENT_BASE"
}

commit_of() {
  git rev-parse --quiet --verify --end-of-options "$1^{commit}"
}

# Sets `base` to a commit that is present.
fetch_base() {
  local name=${1#origin/} depth=()
  base=$(commit_of "$1") && return
  [[ $name != [-+]* ]] && git check-ref-format --allow-onelevel "$name" || return
  if [[ $(git rev-parse --is-shallow-repository) == true ]]; then depth=(--depth=1); fi
  git fetch --quiet --no-tags --no-recurse-submodules "${depth[@]}" origin "$name" && base=$(commit_of FETCH_HEAD)
}

# `git lfs fetch` would also bring every data set that the job left out of its checkout.
# If this fails, onnxlint says which file it lacks.
fetch_old_lfs_content() {
  local file
  git diff -z --name-only --no-renames --diff-filter=DM "$base" -- ':(attr:filter=lfs)' |
    while IFS= read -r -d '' file; do
      git cat-file blob "$base:$file" | GIT_LFS_SKIP_SMUDGE=0 git lfs smudge -- "$file" >/dev/null
    done
}

# Runs a command of onnxlint, sets `status`, and adds its report to `reports`.
run_onnxlint() {
  local report=$scratch/$1.md
  status=0
  "$PROGRAM" "$@" "${options[@]}" "--report=markdown=$report" -- "${paths[@]}" || status=$?
  if ((status > 1)); then
    status=2
    echo "::error title=onnxlint::onnxlint $1 could not finish; the log says why"
    [[ -s $report ]] || printf '## onnxlint %s could not finish\n\nThe log says why.\n' "$1" >"$report"
  fi
  reports+=("$report")
  worst=$((status > worst ? status : worst))
}

# Code scanning takes a finding that a report lacks for mended, so SARIF has them all, whichever of them fail the step.
write_sarif() {
  "$PROGRAM" check "${check[@]}" "${options[@]}" "--output=$scratch/check.txt" -- "${paths[@]}" || (($? == 1))
}

# Prints the reports in so many bytes. Each has an equal share, and what the other leaves of its own.
join_reports() {
  local room=$1 total report share spare
  total=$(cat "${reports[@]}" | wc -c)
  share=$((room / ${#reports[@]}))
  for report in "${reports[@]}"; do
    spare=$((room - total + $(wc -c <"$report")))
    LC_ALL=C awk -v room=$((spare > share ? spare : share)) -f "$shorten" <"$report"
    echo
  done
}

[[ $INPUT_DIFF =~ ^(true|false)$ ]] || fail "the input diff must be true or false"
[[ $INPUT_CHANGED_ONLY =~ ^(true|false)$ ]] || fail "the input changed-only must be true or false"
[[ $INPUT_NEW_FINDINGS_ONLY =~ ^(true|false)$ ]] || fail "the input new-findings-only must be true or false"
[[ $INPUT_NEW_FINDINGS_ONLY == false || $INPUT_DIFF == true ]] || fail "the input new-findings-only needs diff to be true"
[[ $INPUT_TRUST_PLUGINS =~ ^(true|false)$ ]] || fail "the input trust-plugins must be true or false"
lines_of "$INPUT_PATHS"
paths=("${lines[@]}")
((${#paths[@]} > 0)) || fail "the input paths is empty"

scratch=$(mktemp -d "$RUNNER_TEMP/onnxlint-XXXXXX")
config=$INPUT_CONFIG
baseline=$INPUT_BASELINE
sarif=$INPUT_SARIF
# The action that uploads it starts from the workspace.
if [[ $sarif ]]; then sarif=$(absolute "$sarif"); fi
enter_checkout
trust_checkout "$scratch/gitconfig"

base=
wanted_base=${INPUT_BASE:-$(default_base)}
# The event of a push that makes a branch has zeros for the commit before it.
if [[ $wanted_base =~ [^0] && ($INPUT_DIFF == true || $INPUT_CHANGED_ONLY == true) ]]; then
  command -v git >/dev/null || fail "a comparison with the base needs Git; install it before actions/checkout runs"
  git rev-parse --git-dir >/dev/null 2>&1 ||
    fail "found no checkout to compare with the base; if actions/checkout has a path, give it as checkout-path"
  unheeded fetch_base "$wanted_base" ||
    fail "the base revision is not in the checkout and cannot be fetched; check out with fetch-depth: 0"
fi

options=(${config:+"--config=$config"} ${INPUT_FAIL_ON:+"--fail-on=$INPUT_FAIL_ON"})
if [[ $INPUT_TRUST_PLUGINS == true ]]; then options+=(--trust-plugins); fi
lines_of "$INPUT_ARGUMENTS"
lint=("${lines[@]}" ${baseline:+"--baseline=$baseline"})
check=("${lint[@]}" ${sarif:+"--report=sarif=$sarif"})
if [[ $base && $INPUT_CHANGED_ONLY == true ]]; then check+=("--changed-since=$base"); fi
lines_of "$INPUT_DIFF_ARGUMENTS"
compare=("${lines[@]}" "--base=$base")

reports=()
worst=0
if [[ $base && $INPUT_DIFF == true ]]; then unheeded fetch_old_lfs_content || true; fi
if [[ $base && $INPUT_NEW_FINDINGS_ONLY == true ]]; then
  run_onnxlint diff --check --format=github "${lint[@]}" "${compare[@]}"
  if [[ $sarif ]] && ! unheeded write_sarif; then
    worst=2
    echo "::error title=onnxlint::the SARIF report is incomplete; the log says why"
  fi
else
  run_onnxlint check --format=github "${check[@]}"
  if [[ $base && $INPUT_DIFF == true ]]; then
    run_onnxlint diff "${compare[@]}"
    if ((status == 1)); then
      echo "::error title=onnxlint::a change to a model breaks its callers; the summary shows which"
    fi
  fi
fi

join_reports "$room_in_summary" >>"$GITHUB_STEP_SUMMARY"
join_reports "$room_in_comment" >"$scratch/comment.md"
set_output markdown "$scratch/comment.md"
set_output exit-code "$worst"
exit "$worst"
