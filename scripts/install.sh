#!/usr/bin/env bash
# The work of `make install` and `make uninstall`. Run it from the root of the sources.
# Usage: install.sh install DESTDIR PREFIX MANUAL_FOLDER PROGRAM...
#        install.sh uninstall DESTDIR PREFIX
set -euo pipefail
umask 022

fail() { echo "install: $*" >&2 && exit 2; }

[[ $# -ge 3 ]] || fail "usage: install.sh install|uninstall DESTDIR PREFIX [MANUAL_FOLDER PROGRAM...]"
action=$1 prefix=$3
# Not every shell expands the tilde of `make PREFIX=~/.local`.
[[ $prefix/ != \~/* ]] || prefix=$HOME${prefix:1}
[[ $prefix == /* ]] || fail "PREFIX must be an absolute path, not '$prefix'"
root=$2$prefix
shift 3

programs=$root/libexec/slotsmith
data=$root/share/slotsmith
documents=$root/share/doc/slotsmith
declare -A manuals=(
  [man]=$root/share/man/man1/slotsmith.1
  [bash]=$root/share/bash-completion/completions/slotsmith
  [zsh]=$root/share/zsh/site-functions/_slotsmith
)

# Copies files and folders into the folder $1, readable by all whatever the builder's umask.
copy_into() {
  mkdir -p "$1"
  cp -R --no-preserve=mode -- "${@:2}" "$1"
}

remove_files() {
  rm -rf -- "$programs" "$data" "$documents"
  rm -f -- "$root/bin/slotsmith" "${manuals[@]}"
}

# An earlier install goes first: a stale corpus file or engine would pass for part of this one.
install_files() {
  local folder=$1 kind
  shift
  if ! mkdir -p "$root/bin" || [[ ! -w $root/bin ]]; then
    fail "cannot write to $root; use sudo, or choose another PREFIX"
  fi
  remove_files
  install -D -m 755 -t "$programs" "$@"
  ln -s ../libexec/slotsmith/slotsmith "$root/bin/slotsmith"
  copy_into "$data" corpus
  copy_into "$documents" README.md LICENSE docs
  for kind in "${!manuals[@]}"; do
    install -D -m 644 "$folder/slotsmith.$kind" "${manuals[$kind]}"
  done
  echo "Installed $root/bin/slotsmith: $("$1" --version)"
}

case $action in
install) install_files "$@" ;;
uninstall)
  [[ -e $programs ]] || echo "slotsmith is not installed under $root." >&2
  remove_files
  ;;
*) fail "unknown action '$action'" ;;
esac
