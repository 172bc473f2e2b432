#!/bin/sh
# Usage: pip.sh PYTHON
# Makes an sdist of the checkout's files as they stand, and installs it with pip.
set -eu
# shellcheck source=tests/install/common.sh
. "$NDICE_SOURCE/tests/install/common.sh"

mkdir source
for part in LICENSE README.md pyproject.toml meson.build meson_options.txt include src python; do
    cp -R "$NDICE_SOURCE/$part" source
done
(
    cd source
    git init -q
    git add .
    git -c user.name=test -c user.email=test@example.org commit -q -m 'The files'
    "$1" -c 'import mesonpy; mesonpy.build_sdist("..")' >../sdist.log 2>&1 || cat ../sdist.log
)

"$1" -m venv --system-site-packages --without-pip venv
install() {
    venv/bin/python -m pip install --no-build-isolation --no-index --no-cache-dir "$@" ndice-*.tar.gz
}

expect 'a plain word on missing libraries' 'ndice needs GMP' \
    "$(PKG_CONFIG_LIBDIR=$scratch PKG_CONFIG_PATH='' install 2>&1 | grep -m 1 -o 'ndice needs GMP')"

# Without optimisation it builds several times as fast.
install --quiet --config-settings=setup-args=-Doptimization=0
expect 'the command' 27 "$(venv/bin/ndice 3d6 --at 10 --show count)"
expect 'the package' "27 True $(venv/bin/ndice --version)" "$(venv/bin/python -c '
import importlib.metadata, importlib.resources, ndice
is_typed = importlib.resources.files(ndice).joinpath("py.typed").is_file()
print(ndice.Roll("3d6").count(10), is_typed, "ndice", importlib.metadata.version("ndice"))')"
expect 'no library or header' '' "$(find venv -name 'libndice*' -o -name ndice.h)"
