#!/bin/sh
# caddie_husk.sh HUSK FOLDER SOURCE [ARGUMENT...]: Husk takes its inputs as arguments, so each line
# of standard input becomes one. It writes Haskell, which imports modules from the working folder.
husk=$1 folder=$2 source=$3
shift 3
for module in "$folder"/*.hs; do
    cat "$module" >"${module##*/}"
done
while IFS= read -r line || [ -n "$line" ]; do
    set -- "$@" "$line"
done
exec "$husk" -u -o answer.hs -f "$source" "$@"
