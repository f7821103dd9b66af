# shellcheck shell=bash
# Finds the programs that the tests need, and installs those that are missing.

# Debian keeps server programs off the path.
has() {
  local folder
  for folder in /usr/sbin /usr/lib/postgresql/*/bin; do
    if [[ -d $folder && :$PATH: != *:$folder:* ]]; then PATH="$PATH:$folder"; fi
  done
  command -v "$1" >/dev/null
}

# Takes the names of Debian packages.
install_packages() {
  local sudo=()
  (($#)) || return 0
  if ! has apt-get; then
    echo "The tests need these programs on the path: $*. Install them and run this again." >&2
    exit 1
  fi
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
}

# Takes the folder of a virtual environment, which is made if need be, and the packages that it is to have.
python_with() {
  python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
  "$1/bin/pip" --version &>/dev/null || python3 -m venv --clear "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
}
