#!/usr/bin/env bash
# mlir-opt with a flaw, named by the first argument. It strikes only when a pass is asked for.
flaw=$1
shift
if [[ $* == *'builtin.module()'* || $* == *--version* ]]; then
  [[ $flaw == misreads || $flaw == lacks-* ]] || exec mlir-opt "$@"
fi
case $flaw in
sleeps) exec sleep 1000 ;;
spins) while :; do :; done ;;
floods) exec yes ;;
floods-errors) exec yes >&2 ;;
babbles) printf 'module \1\2 <<<\n' ;;
is-silent) ;;
crashes) kill -SEGV $$ ;;
declines) echo 'x.mlir:1:1: error: not today' >&2 && exit 1 ;;
misreads | miscompiles) mlir-opt "$@" | sed 's/value = 7 /value = 8 /' ;;
lacks-*) sed "s/${flaw#lacks-}\\./unheard_of./" | mlir-opt "$@" ;;
renames) exec mlir-opt "${@//my-promoter/mem2reg}" ;;
dislikes-bytes)
  input=$(cat)
  [[ $input != *'xi8>'* ]] || { echo 'error: a buffer of bytes' >&2 && exit 1; }
  exec mlir-opt "$@" <<<"$input"
  ;;
litters | litters-and-sleeps)
  setsid sleep 1000 &
  echo $! >>"$LITTER"
  [[ $flaw == litters ]] || exec sleep 1000
  exec mlir-opt "$@"
  ;;
esac
