#!/usr/bin/env bash
# Installs what is missing for the given needs (see packages.txt), or says how to.
# Usage: setup.sh [--check] build|test|sanitize|lint|compilers|slurm...     --check installs nothing.
set -euo pipefail
here=${BASH_SOURCE[0]%/*}
# shellcheck source=scripts/llvm.sh
source "$here/llvm.sh"

say() { printf '%s\n' "$@" >&2; }

has_system_header() {
  local compiler
  [[ -e /usr/include/$1 ]] && return
  compiler=$(c_compiler) || return
  # shellcheck disable=SC2086 # CPPFLAGS is a list of words
  "$compiler" ${CPPFLAGS:-} -E -x c - <<<"#include <$1>" &>/dev/null
}

has_runtime() {
  local compiler folder
  compiler=$(c_compiler) && folder=$("$compiler" -print-resource-dir 2>/dev/null) || return
  compgen -G "$folder/lib/*/libclang_rt.$1*" >/dev/null
}

is_present() {
  local source=$1 kind=$2 name=$3
  case $source/$kind in
  llvm/tool) llvm_tool "$name" >/dev/null ;;
  llvm/compiler) c_compiler >/dev/null ;;
  llvm/header) llvm_has_header "$name" ;;
  llvm/library) llvm_has_library "$name" ;;
  llvm/runtime) has_runtime "$name" ;;
  system/tool) command -v "$name" >/dev/null ;;
  system/header) has_system_header "$name" ;;
  *) say "packages.txt: unknown proof '$source $kind'" && exit 2 ;;
  esac
}

# Sets `required` and `optional` to the missing packages, and `lacking` to what the user's own LLVM
# should have.
find_missing() {
  local need package source kind name
  required=() optional=() lacking=()
  locate_llvm
  while read -r need package source kind name; do
    [[ -n $need && " ${needs[*]} " == *" ${need%\?} "* ]] || continue
    is_present "$source" "$kind" "$name" && continue
    if [[ $source == llvm && -n ${LLVM_CONFIG:-} ]]; then
      [[ $need == *\? ]] || lacking+=("  the $kind $name (Debian: $package)")
    elif [[ $need == *\? ]]; then
      optional+=("$package")
    else
      required+=("$package")
    fi
  done <"$here/packages.txt"
}

explain_own_llvm() {
  say "To use an MLIR of your own, 21 or later, run make with LLVM_CONFIG=/path/to/bin/llvm-config." \
    "Add MLIR_PREFIX=/path if MLIR is installed apart from LLVM." \
    "It may be installed, or a build tree with -DLLVM_ENABLE_PROJECTS=mlir after" \
    "  ninja llvm-config mlir-opt MLIRCAPIIR MLIRCAPIRegisterEverything MLIRCAPILLVM MLIRCAPILinalg"
}

give_up() {
  say "setup: $1" "Install these Debian 12 packages, or their equivalents, and run make again:" \
    "  sudo apt-get update && sudo apt-get install --no-install-recommends ${required[*]}"
  [[ -n ${LLVM_CONFIG:-} ]] || explain_own_llvm
  exit 1
}

check_own_llvm() {
  if [[ -z $llvm_bindir ]]; then
    say "setup: LLVM_CONFIG=$LLVM_CONFIG does not run as llvm-config."
  elif ((${#lacking[@]})); then
    say "setup: the LLVM of LLVM_CONFIG=$LLVM_CONFIG lacks" "${lacking[@]}"
  else
    return 0
  fi
  explain_own_llvm
  say "Without LLVM_CONFIG, make installs Debian's packages."
  exit 1
}

apt_get() { "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q "$@" >&2; }
apt_install() { apt_get install -y --no-install-recommends "$@"; }

# Sets `as_root`, or else `obstacle`.
can_install() {
  as_root=()
  obstacle="this system has no apt-get"
  command -v apt-get >/dev/null || return
  [[ $(id -u) == 0 ]] && return
  obstacle="you have neither root nor sudo"
  as_root=(sudo)
  command -v sudo >/dev/null
}

install_missing() {
  local all=("${required[@]}" "${optional[@]}")
  if ! can_install; then
    ((${#required[@]} == 0)) || give_up "packages are missing, and $obstacle."
    return
  fi
  say "setup: installing${as_root[*]:+ with sudo}: ${all[*]}"
  # One broken source fails the update, though the ones that matter may be fine.
  apt_get update || say "setup: apt-get update failed; trying with the lists at hand."
  if ((${#required[@]})); then
    apt_install "${required[@]}" || give_up "apt-get failed. (LLVM 22 comes from bookworm-security.)"
  fi
  ((${#optional[@]} == 0)) || apt_install "${optional[@]}" || true
}

# Without this record, a machine that cannot have an optional package would try on every make.
skipped_list=${SETUP_SKIPPED:-$here/../build/skipped-packages}

drop_skipped() {
  local package wanted=() skipped=
  [[ ! -e $skipped_list ]] || skipped=$(<"$skipped_list")
  for package in "${optional[@]}"; do
    [[ $'\n'$skipped$'\n' == *$'\n'$package$'\n'* ]] || wanted+=("$package")
  done
  optional=("${wanted[@]}")
}

skip_optional() {
  say "setup: going on without the optional ${optional[*]}. To try again, remove $skipped_list."
  mkdir -p "${skipped_list%/*}"
  printf '%s\n' "${optional[@]}" >>"$skipped_list"
}

check_only=false
[[ ${1:-} == --check ]] && check_only=true && shift
needs=("$@")
for need in "${needs[@]:-}"; do
  [[ $need =~ ^(build|test|sanitize|lint|compilers|slurm)$ ]] && continue
  say "usage: setup.sh [--check] build|test|sanitize|lint|compilers|slurm..."
  exit 2
done

find_missing
[[ -z ${LLVM_CONFIG:-} ]] || check_own_llvm
drop_skipped
if $check_only; then
  ((${#required[@]} == 0)) || give_up "packages are missing."
  exit 0
fi
((${#required[@]} + ${#optional[@]})) || exit 0
install_missing
find_missing
((${#required[@]} == 0)) || give_up "apt-get succeeded, but files of these packages are still missing."
drop_skipped
((${#optional[@]} == 0)) || skip_optional
