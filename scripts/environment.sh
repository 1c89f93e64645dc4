# The set-up that scripts/play and scripts/test share. They set $root and source this file.
# Standard input and output belong to the program that runs afterwards, so nothing here uses them.

venv=$root/.venv
python=$venv/bin/python

tell() { printf '%s\n' "$*" >&2; }
fail() { tell "$*"; exit 1; }
is_root() { [ "$(id -u)" = 0 ]; }
at_terminal() { [ -t 0 ] && [ -t 2 ]; }

agrees() {
    at_terminal || return 1
    printf '%s [Y/n] ' "$1" >&2
    read -r answer || return 1
    case $answer in '' | [Yy]*) return 0 ;; *) return 1 ;; esac
}

# install_packages NAME...: on Debian-like systems, install the ones that are missing.
install_packages() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
    missing=
    for package; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    if is_root; then
        tell "Installing system packages:$missing"
        apt_install env && return 0
    elif command -v sudo >/dev/null && agrees "Install these system packages with sudo:$missing?"; then
        apt_install sudo && return 0
    fi
    tell "System packages are missing. Install them with: sudo apt-get install$missing"
    return 1
}

# apt_install sudo|env: install $missing. One dead source fails an update, so go on regardless.
apt_install() {
    "$1" apt-get -qq update || true
    # shellcheck disable=SC2086
    "$1" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -y -o DPkg::Lock::Timeout=60 --no-install-recommends install $missing >/dev/null
} >&2 </dev/null

is_new_enough() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1 </dev/null; }

find_python() {
    for candidate in python3 python3.11 python3.12 python3.13 python3.14 python; do
        if is_new_enough "$candidate"; then
            command -v "$candidate"
            return
        fi
    done
    fail "Companion needs Python 3.11 or newer. Install it, put it on your PATH and run this again."
}

make_venv() {
    # An activated .venv must not be the Python that remakes it.
    base=$(PATH=${PATH#"$venv/bin:"} find_python) || exit 1
    if ! "$base" -c 'import ensurepip' 2>/dev/null </dev/null; then
        # Debian ships this part of Python separately.
        install_packages "$("$base" -c 'import sys; print("python3.%d-venv" % sys.version_info[1])')" ||
            exit 1
    fi
    tell "Making $venv"
    "$base" -m venv --clear "$venv" >&2 </dev/null ||
        fail "Could not make $venv. Check that the folder is writable and that Python has its venv module."
}

pip_install() {
    # Relative paths, because pip reads spaces and brackets in a path as syntax.
    (cd "$root" && "$python" -m pip install --quiet --disable-pip-version-check --no-input "$@")
} >&2 </dev/null

# install_libraries EXTRA...: make .venv hold the program and these extras.
# A stamp for each extra is written last, so an interrupted installation is tried again.
install_libraries() {
    wanted="$(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum) $root"
    current=yes
    for extra; do
        [ "$(cat "$venv/installed-$extra" 2>/dev/null)" = "$wanted" ] || current=
    done
    if [ -n "$current" ] && [ -x "$python" ] && [ -x "$venv/bin/companion" ]; then return 0; fi

    { is_new_enough "$python" && [ -f "$venv/pyvenv.cfg" ] &&
        "$python" -m pip --version >/dev/null 2>&1 </dev/null; } || make_venv
    tell "Installing Python libraries. The first time, this takes a few minutes."
    project=".[$(printf '%s,' "$@" | sed 's/,$//')]"
    if ! pip_install --constraint constraints.txt --editable "$project"; then
        tell "The tested versions could not be installed here. Trying others."
        pip_install --editable "$project" ||
            fail "The libraries could not be installed. Check the network and run this again."
    fi
    for extra; do printf '%s\n' "$wanted" >"$venv/installed-$extra"; done
}
