#!/bin/sh
# Usage: examples.sh SHARED_LIBRARY COMPILER [FLAG]...
# Compiles and runs every c block of the README and the manual. The text block that comes next must
# be its exact output.
set -eu
library=$(readlink -f "$1")
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Writes PAGE-LINE.c and PAGE-LINE.expected for each example.
extract() {
    awk -v prefix="$scratch/$(basename "$1")" '
        /^```/ {
            if (file) close(file)
            file = ""
            if (inside = !inside) {
                if (example && $0 == "```text") file = example ".expected"
                example = $0 == "```c" ? prefix "-" FNR : ""
                if (example) file = example ".c"
                if (file) printf "" >file
            }
            next
        }
        file { print >file }' "$1"
}

for page in "$NDICE_SOURCE/README.md" "$NDICE_SOURCE"/docs/*.md; do
    extract "$page"
done

flags=$(pkg-config --cflags --libs gmp)
status=0
for source in "$scratch"/*.c; do
    example=${source%.c}
    # shellcheck disable=SC2086
    if "$@" -std=c11 -Wall -Wextra -Werror -I"$NDICE_SOURCE/include" "$source" -o "$example" \
        "$library" -Wl,-rpath,"$(dirname "$library")" $flags -lm &&
        (cd "$scratch" && "$example") >"$example.got" &&
        diff -u "$example.expected" "$example.got"; then
        echo "passed: ${example##*/}"
    else
        echo "FAILED: ${example##*/}"
        status=1
    fi
done
exit "$status"
