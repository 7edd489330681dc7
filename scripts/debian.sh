# shellcheck shell=bash
# shellcheck disable=SC2154 # ./dev sets $tools.
# Unpacks programs that conda-forge lacks from Debian's packages. It takes apt, but no rights, and changes no system file.

# private_apt FOLDER ARGUMENT...: apt-get with the sources, lists and downloads of FOLDER, and nothing installed.
private_apt() {
  local state=$1/apt
  apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/none" \
    -o "Dir::State::Lists=$state/lists" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state/cache" \
    -o "APT::Sandbox::User=$(id -un)" "${@:2}" >&2
}

# unpack_debian FOLDER SUITE alone|whole PACKAGE...: `whole` adds all that they depend on, the C library too.
unpack_debian() {
  local folder=$1 suite=$2 extent=$3 mirror
  shift 3
  if grep -sqxF -- "$*" "$folder/sheen-lists"; then return 0; fi
  type -P apt-get >/dev/null || fail "this takes Debian's packages ($*), and so apt-get"
  mirror=$(grep -rhs '^[^#]' /etc/apt/sources.list{,.d} | grep -oE '[a-z+]+:/[^ ]*/debian/?( |$)' | head -n 1) || true
  mirror=${SHEEN_DEBIAN_MIRROR:-$mirror}
  [[ -n $mirror ]] ||
    fail "this takes Debian's packages ($*): set SHEEN_DEBIAN_MIRROR to the address of a mirror"

  echo "dev: unpacking Debian's $* into $folder" >&2
  mkdir -p "$folder"/apt/{none,lists/partial,cache/archives/partial}
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$folder/apt/sources.list"
  : >"$folder/apt/status"
  local action=(download)
  [[ $extent == alone ]] || action=(install --yes --download-only --no-install-recommends)
  (cd "$folder/apt/cache/archives" && private_apt "$folder" update && private_apt "$folder" "${action[@]}" "$@") ||
    fail "apt-get could not fetch $*"
  find "$folder/apt/cache/archives" -name '*.deb' -exec dpkg -x {} "$folder" \;
  rm -r "$folder/apt"
  echo "$*" >>"$folder/sheen-lists"
}

# run_debian FOLDER PROGRAM ARGUMENT...: runs a program of a whole suite, which needs that suite's C library.
run_debian() {
  local libraries=$1/usr/lib/x86_64-linux-gnu
  "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries" "$1/usr/bin/$2" "${@:3}"
}
