# shellcheck shell=sh
# Moves into a scratch folder, and defines expect.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

# expect WHAT EXPECTED GOT
expect() {
    if [ "$2" != "$3" ]; then
        printf 'FAILED: %s\n--- expected\n%s\n--- got\n%s\n' "$@"
        exit 1
    fi
    echo "passed: $1"
}

# expect_client WHAT PROGRAM runs a build of client.c. 3d6 shows 10 in 27 ways of 216.
expect_client() {
    expect "$1" '1/8 -2.0794e+00' "$("$2")"
}
