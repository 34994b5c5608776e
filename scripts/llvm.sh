# shellcheck shell=bash
# Finds LLVM and its tools. Sourced by setup.sh and toolchain.sh.

llvm_config=${LLVM_CONFIG:-llvm-config-22}

# Leaves the folders empty when there is no llvm-config.
locate_llvm() {
  llvm_bindir=$("$llvm_config" --bindir 2>/dev/null) || llvm_bindir=
  llvm_libdir=$("$llvm_config" --libdir 2>/dev/null) || llvm_libdir=
  llvm_includedir=$("$llvm_config" --includedir 2>/dev/null) || llvm_includedir=
  export llvm_libdir llvm_includedir
}

# Prints the path of one of LLVM's tools. A user's own LLVM may lack clang or lit, so then one on
# PATH will do; with Debian's, a tool on PATH may be of another version.
llvm_tool() {
  if [[ -n $llvm_bindir && -x $llvm_bindir/$1 ]]; then
    echo "$llvm_bindir/$1"
  elif [[ -n ${LLVM_CONFIG:-} ]]; then
    command -v "$1-22" || command -v "$1"
  else
    return 1
  fi
}
