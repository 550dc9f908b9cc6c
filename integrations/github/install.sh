#!/bin/bash
# `plan` chooses where onnxlint comes from; `wheel`, `path` and `source` then get it from there.

# shellcheck source=integrations/github/runner.sh
source "${BASH_SOURCE[0]%/*}/runner.sh"

wheels=$RUNNER_TEMP/onnxlint-wheels
venv=$RUNNER_TEMP/onnxlint-venv
INPUT_WHEELS=${INPUT_WHEELS:-}
python=python3 scripts=$venv/bin
if on_windows; then python=python scripts=$venv/Scripts; fi
hasher=(sha256sum)
if [[ $OSTYPE == darwin* ]]; then hasher=(shasum -a 256); fi

# Of every file, since the pins of the toolchain and of libonnx shape the wheel as much as the code does.
source_hash() {
  cd "$GITHUB_ACTION_PATH"
  find . \( -name .git -o -name __pycache__ -o -path ./.env -o -path ./build -o -path ./dist \) -prune \
    -o -type f -print0 | LC_ALL=C sort -z | xargs -0 "${hasher[@]}" |
    { cat && echo "$INPUT_WHEELS"; } | "${hasher[@]}" | cut -c1-32
}

plan() {
  if [[ $INPUT_WHEEL ]]; then
    set_output from wheel
  elif [[ -z $INPUT_WHEELS ]] && command -v onnxlint >/dev/null; then
    set_output from path
  else
    set_output from source
    set_output wheels "$wheels"
    set_output key "onnxlint-$(uname -s)-$(uname -m)-$(source_hash)"
  fi
}

# Without -I, Python would import a `venv.py` or a `pip.py` from the repository under test.
make_venv() {
  "$python" -I -m venv "$venv" || fail "the runner needs Python 3.9 or later, with its venv module"
}

pip() {
  unheeded "$scripts/python" -I -m pip --disable-pip-version-check --no-input "$@"
}

# With no index, a bare name cannot fetch somebody else's package.
install() {
  pip install --no-index --force-reinstall -- "$1" || fail "the wheel could not be installed; give its path or URL"
  set_output program "$scripts/onnxlint"
}

case $1 in
  plan) plan ;;
  path) set_output program "$(command -v onnxlint)" ;;
  wheel)
    make_venv
    install "$INPUT_WHEEL"
    ;;
  source)
    make_venv
    if ! compgen -G "$wheels/onnxlint-*.whl" >/dev/null; then
      # The build takes a wheel from there if it can.
      if [[ $INPUT_WHEELS && $INPUT_WHEELS != *://* ]]; then INPUT_WHEELS=$(absolute "$INPUT_WHEELS"); fi
      ONNXLINT_WHEELS=$INPUT_WHEELS pip wheel --verbose --no-deps --wheel-dir "$wheels" "$GITHUB_ACTION_PATH" ||
        fail "onnxlint could not be built"
      set_output built true
    fi
    install "$wheels"/onnxlint-*.whl
    ;;
esac
