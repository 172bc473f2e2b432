#!/bin/sh
# Usage: verify_inputs.sh NDICE DOUBLES CASES
# Writes the two files that the verify jobs judge: a table, and a fixture of 4,000 cases.
set -eu
ndice=$1

"$ndice" 10000d6 --show double >"$2"

{
    echo n,p,x,value
    for n in $(seq 61 100); do
        for p in 0.01 0.25 0.3 0.5 0.99; do
            "$ndice" "binom($n,f64($p))" --from 21 --to 40 --show double |
                awk -v n="$n" -v p="$p" '{ print n "," p "," $1 "," $2 }'
        done
    done
} >"$3"
