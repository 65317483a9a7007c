# Sourced by the scripts that unpack Debian packages without installing them. The package lists in
# $apt_state are private, so this needs no root and does not mind that the system's are stale.

private() {
    command=$1
    shift
    "$command" -qq -o "Dir::State::Lists=$apt_state/lists" -o "Dir::Cache=$apt_state" \
        -o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none -o Acquire::Retries=3 "$@"
}

# Usage: use_apt DIRECTORY
use_apt() {
    if ! command -v apt-get >/dev/null; then
        echo "The guest's kernels are Debian 12's, and fetching them takes its apt-get" >&2
        exit 1
    fi
    mkdir -p "$1/lists/partial"
    apt_state=$(realpath "$1")
    (
        flock 9
        [ -z "$(find "$apt_state" -name updated -mmin -60)" ] || exit 0
        # An unrelated source may fail. If Debian's own did, the download will say so.
        private apt-get update || exit 0
        touch "$apt_state/updated"
    ) 9>"$apt_state/lock"
}

# Usage: dependency PACKAGE PREFIX
# Prints the package's dependency that starts with PREFIX. Versioned names leave the archive.
dependency() {
    private apt-cache depends "$1" | sed -n "s/^ *Depends: \($2.*\)/\1/p" | grep -m 1 . || {
        echo "apt knows no package $1: are Debian 12's main and security archives in its sources?" >&2
        return 1
    }
}

# Usage: contents PACKAGE
# Writes the package's files as a tar stream, using the current directory for the download.
contents() {
    private apt-get download "$1" >&2
    dpkg-deb --fsys-tarfile "$1"_*.deb
    rm "$1"_*.deb
}
