#!/bin/sh
# caddie_build.sh CC WORD...: builds a caller. An entry's flags, such as -std=c89 or -Dx=y, could
# break caddie_words.c, so that file gets only the one that chooses the machine.
cc=$1 machine=
shift
for word; do
    case $word in -m32 | -m64) machine=$word ;; esac
done
"$cc" -w -std=gnu11 ${machine:+"$machine"} -c caddie_words.c && exec "$cc" caddie_words.o "$@"
