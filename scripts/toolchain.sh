#!/usr/bin/env bash
# Prints what make must know of LLVM and the compiler, as make variables.
set -euo pipefail
# shellcheck source=scripts/llvm.sh
source "${BASH_SOURCE[0]%/*}/llvm.sh"
locate_llvm

OLDEST_MAJOR=21

fail() { echo "toolchain: $*" >&2 && exit 1; }

# Tools that only some targets install are named where they will be, so that installing them
# later does not change this output and rebuild everything.
tool() { llvm_tool "$1" || echo "$llvm_bindir/$1"; }

cxx_compiler() {
  local name=${compiler##*/}
  case $name in
  *clang*) echo "${compiler%/*}/${name/clang/clang++}" ;;
  *gcc*) echo "${compiler%/*}/${name/gcc/g++}" ;;
  *) echo c++ ;;
  esac
}

is_clang() { [[ $("$compiler" -dM -E -x c /dev/null) == *__clang__* ]]; }

linker_flag() {
  local linker
  if is_clang && linker=$(llvm_tool ld.lld); then
    echo "--ld-path=$linker"
  elif command -v ld.lld >/dev/null; then
    echo -fuse-ld=lld
  elif [[ $("$compiler" -dumpmachine) == x86_64-* ]]; then
    # GNU ld 2.40 relaxes a push from the GOT, as newer assemblers mark it, into a call.
    echo -Wl,--no-relax
  fi
}

# C++ that includes LLVM's headers must agree with its libraries on these.
abi_flags() {
  local word words
  read -ra words <<<"$("$llvm_config" --cxxflags)"
  for word in "${words[@]}"; do
    [[ $word != -[DU]* && $word != -stdlib=* ]] || printf '%s ' "$word"
  done
  [[ $("$llvm_config" --has-rtti) == YES ]] || printf '%s ' -fno-rtti
  [[ $("$llvm_config" --assertion-mode) == ON ]] || printf '%s ' -DNDEBUG
}

# Prints a system library as it can be linked here: without its development package, only the
# versioned file exists. One that is absent is left out, since MLIR needs few of LLVM's.
linkable() {
  local name=${1##*/} folder file
  [[ $1 == -l* || $1 == /* ]] || { echo "$1" && return; }
  [[ ! -e $1 ]] || { echo "$1" && return; }
  name=${name#-l} name=${name#lib} name=lib${name%%.*}
  for folder in "$llvm_libdir" "$(dirname "$("$compiler" -print-file-name=libc.so)")"; do
    for file in "$folder/$name".{so,a} "$folder/$name".so.*; do
      [[ ! -e $file ]] || { realpath --no-symlinks "$file" && return; }
    done
  done
}

system_libraries() {
  local word
  for word in $("$llvm_config" --link-static --system-libs support 2>/dev/null); do
    linkable "$word"
  done | tr '\n' ' '
}

version=$("$llvm_config" --version)
((${version%%.*} >= OLDEST_MAJOR)) ||
  fail "$llvm_config is of LLVM $version; slotsmith links against $OLDEST_MAJOR or later." \
    "To test an older MLIR, give its mlir-opt to --opt."
[[ $llvm_libdir$mlir_libdir$llvm_includedir != *[[:space:]:]* ]] ||
  fail "make cannot use an LLVM with a space or a colon in its path: $llvm_libdir, $mlir_libdir"
compiler=$(c_compiler) || fail "cannot find the C compiler ${CHOSEN_CC:-clang}"

echo "LLVM_VERSION := $version"
[[ $mlir_bindir == "$llvm_bindir" ]] || own_bindir=$mlir_bindir:
echo "LLVM_BINDIR := ${own_bindir:-}$llvm_bindir"
echo "LLVM_LIBDIR := $llvm_libdir"
echo "MLIR_LIBDIR := $mlir_libdir"
echo "LLVM_INCLUDEDIRS := ${llvm_includedirs[*]}"
echo "LLVM_SHARED_MODE := $("$llvm_config" --shared-mode support 2>/dev/null)"
echo "LLVM_ASSERTIONS := $("$llvm_config" --assertion-mode)"
echo "LLVM_SYSTEM_LIBRARIES := $(system_libraries)"
echo "CC := $compiler"
echo "CXX := $(cxx_compiler)"
echo "CCACHE := $(command -v ccache || true)"
echo "CLANG_FORMAT := $(tool clang-format)"
echo "CLANG_TIDY := $(tool clang-tidy)"
echo "LIT := $(llvm_tool llvm-lit || tool lit)"
echo "LINKER_FLAG := $(linker_flag)"
is_clang || echo "SANITIZER_COVERAGE :="
if [[ -n ${LLVM_CONFIG:-}${CHOSEN_CC:-} ]]; then
  echo "OWN_TOOLCHAIN := yes"
  echo "LLVM_ABI_FLAGS := $(abi_flags)"
fi
