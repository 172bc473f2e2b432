#!/bin/sh
# Usage: symbols.sh SHARED_LIBRARY
# The library keeps its released soname and every symbol of symbols.txt. It may export more.
set -eu
released=$(dirname "$0")/symbols.txt
exported=$(nm -D --defined-only "$1" | awk '{ print $3 }')
missing=$(awk -v exported="$(echo "$exported" | tr '\n' ' ')" \
    '!index(" " exported, " " $0 " ")' "$released")
if [ -n "$missing" ]; then
    printf 'released, but no longer exported:\n%s\n' "$missing"
    exit 1
fi
if ! readelf -d "$1" | grep -qF '[libndice.so.1]'; then
    echo 'the soname is no longer libndice.so.1'
    exit 1
fi
echo "all $(wc -l <"$released") released symbols are exported"
