#!/bin/sh
# Usage: packages.sh PYTHON [pcie]
# Installs the missing system packages on Debian 12. Elsewhere it lists them, and fails.
# With `pcie`, that includes what it takes to build the kernel module and to run it in QEMU.
set -eu

python=$1
extra=${2-}
PATH=$PATH:/usr/sbin:/sbin

has() {
    command -v "$1"
}

python_has() {
    "$python" -c "import sys, $1; sys.exit(sys.version_info < (3, 11))"
}

# The guest starts from an initramfs that has no C library.
has_static_busybox() {
    has busybox && ! ldd "$(has busybox)"
}

has_library() {
    ldconfig -p | grep -F "$1"
}

# Names the Debian package unless the test after it passes. Tests look for the tool itself, so one
# from another source will do.
unless() {
    package=$1
    shift
    "$@" >/dev/null 2>&1 || printf ' %s' "$package"
}

missing_packages() {
    unless gcc has "${CC:-cc}"
    unless g++ has "${CXX:-g++}"
    unless pkg-config has pkg-config
    unless libssl-dev pkg-config --atleast-version=3.0 libcrypto libssl
    unless openssl has openssl
    unless verilator has verilator
    unless clang-format has clang-format
    unless nginx-light has nginx
    unless python3-venv python_has ensurepip
    unless python3-dev python_has "os, sysconfig; os.stat(sysconfig.get_path('include') + '/Python.h')"
    [ "$extra" = pcie ] || return 0
    unless qemu-system-x86 has qemu-system-x86_64
    unless busybox-static has_static_busybox
    unless pciutils has lspci
    unless gcc-12 has gcc-12
    unless libelf1 has_library libelf.so.1
    unless sparse has sparse
    unless perl perl -MTerm::ANSIColor -MEncode -e 1
    unless xz-utils has xz
}

is_debian_12() {
    [ -r /etc/os-release ] && (. /etc/os-release && [ "${ID-} ${VERSION_ID-}" = "debian 12" ])
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_packages() {
    as_root apt-get update --quiet
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install --quiet --yes --no-install-recommends "$@"
}

# Debian starts a new nginx on port 80, now and at every boot. Only the program is wanted here.
retire_system_nginx() {
    has nginx >/dev/null || return 0
    echo "Stopping and disabling the nginx service that the package set up" >&2
    as_root service nginx stop
    as_root update-rc.d nginx disable
}

missing=$(missing_packages)
[ -n "$missing" ] || exit 0

if ! is_debian_12; then
    echo "Please install these packages (by their Debian names):$missing" >&2
    exit 1
fi
if [ "$(id -u)" != 0 ] && ! has sudo >/dev/null; then
    echo "There is no sudo here. As root, run: apt-get install$missing" >&2
    exit 1
fi

echo "Installing with apt-get:$missing" >&2
trap 'exit 1' HUP INT TERM
case $missing in *nginx*) trap retire_system_nginx EXIT ;; esac
# shellcheck disable=SC2086 # one word for each package
install_packages $missing
