# shellcheck shell=sh
# What the scripts share: installing missing packages, and building. The caller sets $root to the
# checkout. Nothing here changes directory, reads standard input or writes to standard output.

build=${root:?}/build

# The interpreter that has Debian's packages. The python3 on the path may be another.
python=/usr/bin/python3

# By their Debian names. A package that has no command of its own name needs a line in is_present.
run_packages='gcc libc6-dev meson ninja-build pkg-config libgmp-dev libmpfr-dev'
python_packages='python3-dev python3-numpy python3-scipy'
test_packages="$run_packages $python_packages g++ scdoc check parallel bsdutils procps python3-pytest"
bench_packages="$run_packages $python_packages libflint-dev pari-gp"

say() {
    printf 'ndice: %s\n' "$*" >&2
}

die() {
    say "$@"
    exit 1
}

has_command() {
    command -v "$1" >/dev/null
}

# CC and CPPFLAGS may hold several words.
# shellcheck disable=SC2086
has_header() {
    echo "#include <$1>" | ${CC:-cc} ${CPPFLAGS:-} -E -
}

has_module() {
    "$python" -c "import importlib.util, sys; sys.exit(not importlib.util.find_spec('$1'))"
}

is_present() {
    case $1 in
    gcc) has_command "${CC:-cc}" || ${CC:-cc} --version ;;
    libc6-dev) has_header stdio.h ;;
    ninja-build) has_command ninja ;;
    libgmp-dev) pkg-config --exists gmp ;;
    libmpfr-dev) pkg-config --exists mpfr ;;
    check) pkg-config --exists check ;;
    parallel) parallel --version | grep GNU ;; # moreutils has a command of the same name
    bsdutils) has_command script ;;
    procps) has_command ps ;;
    python3-dev) "$python-config" --includes ;;
    python3-*) has_module "${1#python3-}" ;;
    mypy) has_module mypy ;;
    libflint-dev) has_header flint/flint.h ;;
    pari-gp) has_command gp ;;
    libclang-rt-dev) ls "$(clang -print-runtime-dir)"/libclang_rt.asan* ;;
    qemu-user) has_command qemu-aarch64 ;;
    gcc-aarch64-linux-gnu) has_command aarch64-linux-gnu-gcc ;;
    libc6-dev-arm64-cross) CC=aarch64-linux-gnu-gcc has_header stdio.h ;;
    openssh-server) has_command sshd ;;
    slurm-wlm) has_command slurmctld && has_command slurmd && has_command sbatch ;;
    iproute2) has_command ip ;;
    *) has_command "$1" ;;
    esac
}

# Prints those of a list of packages that are missing, each after a space.
missing_from() {
    for package in $1; do
        is_present "$package" >/dev/null 2>&1 || printf ' %s' "$package"
    done
}

apt_get() {
    set -- env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 "$@"
    [ "$(id -u)" = 0 ] || set -- sudo "$@"
    "$@"
}

install_missing() {
    missing=$(missing_from "$1")
    [ -n "$missing" ] || return 0
    has_command apt-get ||
        die "install these packages (given by their Debian names), then try again:$missing"
    [ "$(id -u)" = 0 ] || has_command sudo ||
        die "as root, run this, then try again: apt-get update; apt-get install$missing"

    say "installing missing packages:$missing"
    apt_get update || say 'some package lists could not be updated; going on with the rest'
    # shellcheck disable=SC2086
    apt_get install -y --no-install-recommends $missing || die "could not install:$missing"
    missing=$(missing_from "$1")
    [ -z "$missing" ] || die "installed, but still not found:$missing"
}

# Shows a command's output only if it fails.
quietly() {
    output=$("$@" 2>&1) && return
    printf '%s\n' "$output" >&2
    die 'the build failed'
}

# Meson records absolute paths, so a build folder that came with a moved or copied checkout is set
# up afresh, as is one whose set-up was interrupted.
configure() {
    [ -f "$build/.checkout" ] || printf '%s\n' "$root" >"$build/.checkout"
    if [ ! -f "$build/build.ninja" ] || [ "$(cat "$build/.checkout")" != "$root" ]; then
        say "building in $build"
        rm -rf "$build/meson-private" "$build/build.ninja"
        quietly meson setup "$build" "$root"
        printf '%s\n' "$root" >"$build/.checkout"
    fi
}

# Requiring a feature makes Meson look again for what was missing when the folder was set up. The
# tests and the benchmarks both take in the Python package.
enable_feature() {
    quietly ninja -C "$build" build.ninja # an older folder must first learn of newer options
    quietly meson configure "$build" "-D$1=enabled" "-Dpython=$python"
}

build_run() {
    install_missing "$run_packages"
    configure
    quietly ninja -C "$build" src/cli/ndice
}

build_test() {
    install_missing "$test_packages"
    configure
    enable_feature tests
    # This builds what the tests need and runs none. Meson has no target for that before 0.63.
    quietly meson test -C "$build" --wrapper true
}

build_bench() {
    install_missing "$bench_packages"
    configure
    enable_feature bench
    quietly ninja -C "$build" benchmarks
}

# Runs one of the build_ functions, after any other script in this checkout has finished its own.
prepare() {
    mkdir -p "$build"
    (
        if has_command flock; then flock 9; fi
        "$@" 9>&-
    ) 9>"$build/.lock" </dev/null >&2
}
