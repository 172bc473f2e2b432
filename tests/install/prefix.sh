#!/bin/sh
# Usage: prefix.sh BUILD VERSION BINDIR LIBDIR DATADIR MANDIR
# Installs a build under a scratch folder, and uses what is there. MANDIR is empty without scdoc.
set -eu
# shellcheck source=tests/install/common.sh
. "$NDICE_SOURCE/tests/install/common.sh"
unset LD_LIBRARY_PATH
stage=$scratch/stage
version=$2 bin=$stage$3 lib=$stage$4 data=$stage$5 man=${6:+$stage$6}
soname=libndice.so.${version%%.*}

# Through links, so as to keep the build's own install log, which "ninja uninstall" reads.
mkdir build
ln -s "$1"/* build
rm build/meson-logs
mkdir build/meson-logs
meson install -C build --no-rebuild --quiet --destdir "$stage"

expect 'the command' "$(printf '3/8\t0.37500')" "$("$bin/ndice" 3d6 --at-least 12)"
expect 'the completion' 'complete -F _ndice ndice' \
    "$(bash -c '. "$0"; complete -p ndice' "$data/bash-completion/completions/ndice")"
[ -z "$man" ] || expect 'the man page' 1 "$(grep -c '^\.TH "ndice" "1"' "$man/man1/ndice.1")"
expect 'the versioned library' "libndice.so.$version" "$(readlink "$lib/$soname")"
expect 'the exported symbols' \
    "$(sed -nE 's/^NDICE_(API|CHECKED) [^(]*(ndice_[a-z0-9_]+)\(.*/\2/p' \
        "$NDICE_SOURCE/include/ndice.h" | sort)" \
    "$(nm -D --defined-only "$lib/libndice.so" | awk '{ print $3 }' | sort)"

# A sysroot would move GMP's folders too.
mkdir pkgconfig
sed "s|^\([a-z]*=\)/|\1$stage/|" "$lib/pkgconfig/ndice.pc" >pkgconfig/ndice.pc
export PKG_CONFIG_PATH="$scratch/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
expect 'the version in ndice.pc' "$version" "$(pkg-config --modversion ndice)"

# build_client COMPILER [ARGUMENT OF PKG-CONFIG]
build_client() {
    # shellcheck disable=SC2046,SC2086
    $1 -Wall -Wextra -Wpedantic -Werror "$NDICE_SOURCE/tests/install/client.c" -o client \
        $(pkg-config --cflags --libs ${2:-} ndice) -Wl,-rpath,"$lib"
}

needed_library() {
    readelf -d client | grep -o 'libndice[.a-z0-9]*'
}

for compiler in "${CC:-cc} -std=c11" "${CXX:-c++} -std=c++11 -x c++"; do
    build_client "$compiler"
    expect_client "$compiler" ./client
    expect 'the soname' "$soname" "$(needed_library)"
done

rm "$lib"/libndice.so*
build_client "${CC:-cc}" --static
expect_client 'the static library' ./client
expect 'no shared library needed' '' "$(needed_library)"
