#!/bin/sh
# Stands before `node` on the PATH, and puts the preload back where a script has set NODE_OPTIONS afresh.

bin=${0%/*} rest=":$PATH:"
while :; do
  case $rest in
    *:"$bin":*) rest="${rest%%:"$bin":*}:${rest#*:"$bin":}" ;;
    *) break ;;
  esac
done
rest=${rest#:}
PATH=${rest%:}

preload="--require \"${bin%/*}/preload.cjs\""
case $NODE_OPTIONS in
  *"$preload"*) ;;
  *) export NODE_OPTIONS="${NODE_OPTIONS:+$NODE_OPTIONS }$preload" ;;
esac
exec node "$@"
