# shellcheck shell=bash
# Finding the checkout in the workspace, and getting Git to work in it.

# Prints the nearest folder, from this path up to the workspace, that is a checkout. Git itself may yet refuse it.
checkout_around() {
  local folder=$1 top
  [[ -d $folder ]] || folder=$(dirname -- "$folder")
  top=$(pwd -P)
  [[ -e $1 ]] && folder=$(CDPATH='' cd -P -- "$folder" && pwd -P) || return
  if [[ $folder == "$top" ]]; then folder=.; else folder=${folder#"$top"/}; fi
  while [[ $folder != /* ]]; do
    if [[ -e $folder/.git ]]; then
      printf '%s\n' "$folder"
      return
    fi
    [[ $folder != . ]] || break
    folder=$(dirname -- "$folder")
  done
  return 1
}

# Prints the checkout that all the given paths lie in, unless it is a submodule, whose commits are not the workflow's.
checkout_of_paths() {
  local path found common=
  for path in "$@"; do
    found=$(checkout_around "$path") && [[ $found == "${common:=$found}" ]] || return
  done
  [[ $common == . || -d $common/.git ]] && printf '%s\n' "$common"
}

# Prints the checkout if the workspace holds nothing else, so that no model is left behind by entering it.
only_checkout() (
  shopt -s nullglob dotglob
  entries=(.)
  until [[ -e ${entries[0]}/.git ]]; do
    entries=("${entries[0]}"/*)
    ((${#entries[@]} == 1)) && [[ -d ${entries[0]} && ! -L ${entries[0]} ]] || exit
  done
  printf '%s\n' "${entries[0]}"
)

# Prints the path. If it starts from the workspace, it is made to start from `checkout`, or else from the root.
restarted() {
  local path=${1#"$PWD"/} inside=${checkout#./}
  path=${path#./}
  if [[ $1 == . || ! -e $1 ]]; then
    printf '%s\n' "$1"
  elif [[ ${path%/} == "$inside" ]]; then
    echo .
  elif [[ $path == "$inside"/* ]]; then
    printf '%s\n' "${path#"$inside"/}"
  else
    absolute "$path"
  fi
}

# Annotations and SARIF need paths from the repository's root, and the configuration is looked for there.
# shellcheck disable=SC2154  # check.sh sets `paths`, `config` and `baseline`.
enter_checkout() {
  local checkout=$INPUT_CHECKOUT_PATH index
  if [[ -z $checkout ]]; then
    checkout=$(checkout_of_paths "${paths[@]}" || only_checkout) || return 0
    [[ $checkout != . ]] || return 0
    for index in "${!paths[@]}"; do paths[index]=$(restarted "${paths[index]}"); done
    config=$(restarted "$config")
    baseline=$(restarted "$baseline")
  fi
  CDPATH='' cd -P -- "$checkout" 2>/dev/null || fail "the input checkout-path names no folder"
}

# In a container job the checkout belongs to another user, and Git refuses it. This says otherwise in the given file,
# for this step alone. Older releases of Git heed `safe.directory` only among the global settings.
trust_checkout() {
  local file earlier=("${XDG_CONFIG_HOME:-${HOME:-}/.config}/git/config" "${HOME:-}/.gitconfig")
  command -v git >/dev/null || return 0
  if [[ ${GIT_CONFIG_GLOBAL:-} ]]; then earlier=("$GIT_CONFIG_GLOBAL"); fi
  for file in "${earlier[@]}"; do
    if [[ -f $file && -r $file ]]; then git config --file "$1" --add include.path "$file"; fi
  done
  git config --file "$1" --add safe.directory "$(real_folder)"
  export GIT_CONFIG_GLOBAL=$1
}
