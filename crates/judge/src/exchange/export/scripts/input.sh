#!/bin/sh
# The validator accepts an input with 0 or 42. The Kattis protocol has 42 and 43.
sh "$(dirname "$0")/start"
case $? in 0 | 42) exit 42 ;; *) exit 43 ;; esac
