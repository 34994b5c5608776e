# shellcheck shell=bash
# Finds LLVM and its tools. Sourced by setup.sh and toolchain.sh.

llvm_config=${LLVM_CONFIG:-llvm-config-22}

# Leaves the folders empty when there is no llvm-config. MLIR's are LLVM's, unless it has a prefix of
# its own: the one in MLIR_PREFIX, or a folder `mlir` beside LLVM's.
locate_llvm() {
  llvm_bindir=$("$llvm_config" --bindir 2>/dev/null) || llvm_bindir=
  llvm_libdir=$("$llvm_config" --libdir 2>/dev/null) || llvm_libdir=
  llvm_includedir=$("$llvm_config" --includedir 2>/dev/null) || llvm_includedir=
  llvm_includedirs=(${llvm_includedir:+"$llvm_includedir"})
  [[ -z $llvm_includedir || -e $llvm_includedir/llvm/Config/llvm-config.h ]] || add_build_tree
  local prefix=${MLIR_PREFIX:-}
  [[ -n $prefix || ! -e $llvm_bindir/../../mlir/lib/libMLIRCAPIIR.a ]] || llvm_has_header mlir-c/IR.h ||
    prefix=$llvm_bindir/../../mlir
  mlir_bindir=$llvm_bindir mlir_libdir=$llvm_libdir
  if [[ -n $prefix && -n $llvm_bindir ]]; then
    prefix=$(realpath -m "$prefix")
    mlir_bindir=$prefix/bin mlir_libdir=$prefix/lib
    llvm_includedirs+=("$prefix/include")
  fi
}

# In a build tree --includedir is llvm/include of the sources. The other projects' headers are
# beside it, and the generated ones are in the build folder.
add_build_tree() {
  local objects folder sources=${llvm_includedir%/*/include}
  objects=$("$llvm_config" --obj-root 2>/dev/null) || return 0
  for folder in "$objects"/include {"$sources","$objects"/tools}/{mlir,flang}/include; do
    [[ ! -d $folder ]] || llvm_includedirs+=("$folder")
  done
}

llvm_has_header() {
  local folder
  for folder in "${llvm_includedirs[@]}"; do
    [[ ! -e $folder/$1 ]] || return 0
  done
  return 1
}

# BUILD_SHARED_LIBS makes a shared library of what is otherwise an archive.
llvm_has_library() { [[ -n $mlir_libdir && (-e $mlir_libdir/$1 || -e $mlir_libdir/${1%.a}.so) ]]; }

# Prints the path of one of LLVM's tools. A user's own LLVM may lack clang or lit, so then one on
# PATH will do; with Debian's, a tool on PATH may be of another version.
llvm_tool() {
  if [[ -n $mlir_bindir && -x $mlir_bindir/$1 ]]; then
    echo "$mlir_bindir/$1"
  elif [[ -n $llvm_bindir && -x $llvm_bindir/$1 ]]; then
    echo "$llvm_bindir/$1"
  elif [[ -n ${LLVM_CONFIG:-} ]]; then
    command -v "$1-22" || command -v "$1"
  else
    return 1
  fi
}

# Prints the C compiler: the one named on make's command line, or clang. With a user's own LLVM,
# where nothing installs clang, gcc will do.
c_compiler() {
  if [[ -n ${CHOSEN_CC:-} ]]; then
    command -v "$CHOSEN_CC"
  else
    llvm_tool clang || { [[ -n ${LLVM_CONFIG:-} ]] && command -v gcc; }
  fi
}
