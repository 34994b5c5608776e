#!/usr/bin/env bash
# Prints the paths of LLVM and its tools as make variables.
set -euo pipefail
# shellcheck source=scripts/llvm.sh
source "${BASH_SOURCE[0]%/*}/llvm.sh"
locate_llvm

# Tools that only some targets install are named where they will be, so that installing them
# later does not change this output and rebuild everything.
tool() { llvm_tool "$1" || echo "$llvm_bindir/$1"; }

echo "LLVM_VERSION := $("$llvm_config" --version)"
echo "LLVM_BINDIR := $llvm_bindir"
echo "LLVM_LIBDIR := $llvm_libdir"
echo "LLVM_INCLUDEDIR := $llvm_includedir"
echo "CC := $(tool clang)"
echo "CXX := $(tool clang++)"
echo "CCACHE := $(command -v ccache || true)"
echo "CLANG_FORMAT := $(tool clang-format)"
echo "CLANG_TIDY := $(tool clang-tidy)"
echo "LIT := $(llvm_tool llvm-lit || tool lit)"
if linker=$(llvm_tool ld.lld); then
  echo "LINKER_FLAG := --ld-path=$linker"
fi
