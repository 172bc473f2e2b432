#!/bin/sh
# Builds a project that has ndice as a Meson subproject.
set -eu
# shellcheck source=tests/install/common.sh
. "$NDICE_SOURCE/tests/install/common.sh"

mkdir -p subprojects/ndice
cp "$NDICE_SOURCE/tests/install/parent/meson.build" "$NDICE_SOURCE/tests/install/client.c" .
for part in meson.build meson_options.txt include src docs scripts tests bench; do
    cp -R "$NDICE_SOURCE/$part" subprojects/ndice
done

meson setup build --force-fallback-for=ndice --auto-features=enabled --optimization=0
expect 'no tests of ndice' '[]' "$(meson introspect build --tests)"
meson compile -C build client
expect_client 'the subproject' build/client
