#!/bin/sh
# run INPUT ANSWER FEEDBACK_DIR < OUTPUT, for a checker that speaks testlib's protocol.
cat >"$3/output" || exit
sh "$(dirname "$0")/start" "$1" "$3/output" "$2" 2>"$3/judgemessage.txt"
case $? in 0) exit 42 ;; 1 | 2 | 4 | 8) exit 43 ;; *) exit 1 ;; esac
