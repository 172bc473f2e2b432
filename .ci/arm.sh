#!/bin/bash
# Usage: .ci/arm.sh FOLDER [ARGUMENT OF MESON TEST]...
# Builds for 64-bit Arm in the folder, and runs the tests under QEMU. The libraries are unpacked
# there too, so the machine needs no second architecture, and no binfmt_misc.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
mkdir -p "$1"/{apt/partial,sysroot}
cd "$1"
sysroot=$PWD/sysroot
libraries=$sysroot/usr/lib/aarch64-linux-gnu

(
    cd apt
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o APT::Sandbox::User="$(id -un)" -o Dir::State::Lists="$PWD" -o Dir::Cache="$PWD"
        -o Dir::State::Status=/dev/null)
    "${apt[@]}" update
    "${apt[@]}" download libgmp10 libgmp-dev libmpfr6 libmpfr-dev check libsubunit0 libsubunit-dev
    for package in *.deb; do dpkg-deb --extract "$package" "$sysroot"; done
)

cat >emulate <<END
#!/bin/sh
exec qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH='$libraries' "\$@"
END
chmod +x emulate

cat >cross.ini <<END
[binaries]
c = 'aarch64-linux-gnu-gcc'
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'
exe_wrapper = '$PWD/emulate'
[properties]
sys_root = '$sysroot'
pkg_config_libdir = '$libraries/pkgconfig'
[built-in options]
c_args = ['-I$sysroot/usr/include/aarch64-linux-gnu']
c_link_args = ['-Wl,-rpath-link,$libraries']
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
END

rm -rf build
meson setup build "$root" --cross-file cross.ini -Dtests=enabled >setup.log
meson test -C build --wrapper true >build.log

# The transcripts start the command from a shell, which cannot run Arm code by itself.
mv build/src/cli/ndice{,.arm}
printf '#!/bin/sh\nexec "%s" "%s" "$@"\n' "$PWD/emulate" "$PWD/build/src/cli/ndice.arm" \
    >build/src/cli/ndice
chmod +x build/src/cli/ndice

# These suites compile programs for this machine, or measure the process, which is the emulator.
NDICE_TEST_EMULATED=1 meson test -C build --no-rebuild --timeout-multiplier 4 \
    --no-suite docs --no-suite install --no-suite faults "${@:2}"
