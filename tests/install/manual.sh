#!/bin/bash
# Holds the man page and the bash completion to what the command accepts.
set -eu
# shellcheck source=tests/install/common.sh
. "$NDICE_SOURCE/tests/install/common.sh"
# shellcheck source=scripts/completion.bash
. "$NDICE_SOURCE/scripts/completion.bash"
PATH=$(dirname "$NDICE"):$PATH
page=$NDICE_SOURCE/docs/ndice.1.scd

# Stands in for the builtin, which works only at a prompt.
compopt() {
    echo FILES
}

# What Tab offers at the end of the last word.
offers() {
    COMP_WORDS=(ndice "$@")
    COMP_CWORD=$#
    _ndice ndice "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    printf '%s\n' "${COMPREPLY[@]}" | sort
}

help_options() {
    ndice "$@" --help | sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' | sort
}

# The names that the command lists when it refuses a value of the option, if it lists any.
accepted_names() {
    ndice "$@" '?' d6 2>&1 </dev/null | sed -nE 's/.* one of (.*), not .*/\1/p' | tr '|' '\n' | sort
}

# check_command [stats|verify]
check_command() {
    local option names
    expect "the options of ndice $*" "$(help_options "$@")" "$(offers "$@" --)"
    for option in $(help_options "$@"); do
        names=$(accepted_names "$@" "$option")
        expect "the values of $* $option" "$names" "$(offers "$@" "$option" '' | sed /FILES/d)"
        for name in $names; do
            grep -qF "*$name*" "$page" || expect "$option in the man page" "$name" ''
        done
    done
}

check_command
check_command stats
check_command verify
expect 'a command' stats "$(offers s)"
expect 'a value after =' csv "$(offers d6 --format = c)"
expect 'a later column' count,percent "$(offers d6 --show count,p)"
expect 'an output file' FILES "$(offers d6 -o '')"
expect 'a file to verify' FILES "$(offers verify d6 '')"
expect "another program's option" FILES "$(offers verify d6 -- program --f)"

expect 'the options in the man page' \
    "$({ help_options && help_options stats && help_options verify; } | sort -u)" \
    "$(grep '^\*-' "$page" | grep -oE -e '--[a-z-]+' | sort -u)"

examples=$(awk '/^```/ { inside = !inside; next } inside' "$page")
expect 'the examples in the man page' "$examples" \
    "$(grep '^\$ ' <<<"$examples" | while read -r line; do echo "$line" && sh -c "${line#$ }"; done)"
