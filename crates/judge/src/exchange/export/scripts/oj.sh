#!/bin/sh
# run INPUT ANSWER FEEDBACK_DIR < OUTPUT, for a checker that speaks oj's protocol.
cat >"$3/output" || exit
if sh "$(dirname "$0")/start" "$1" "$3/output" "$2" >"$3/judgemessage.txt"; then exit 42; fi
exit 43
