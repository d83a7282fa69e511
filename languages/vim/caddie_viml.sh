#!/bin/sh
# caddie_viml.sh VIM SCRIPT [FLAG...]: runs a Vim script as code.golf does, and prints what it saves.
# The list `args` holds the arguments, which come on standard input, each ended by a NUL.
vim=$1 script=$2
shift 2
{
    printf 'let args = ['
    sed -z 's/["\\]/\\&/g; s/\n/\\n/g; s/.*/"&",/' | tr -d '\0'
    echo ']'
} >arguments.vim
: >output
"$vim" --clean --not-a-term --noplugin -eZ "$@" -S arguments.vim -S "$script" output </dev/null >&2
cat output
