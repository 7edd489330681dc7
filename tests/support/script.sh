# shellcheck shell=bash
# shellcheck disable=SC2034 # The variables are for the script that sources this.
# What the tests that are scripts share. Sourcing it moves to an empty folder, with a space and a letter outside ASCII in
# its path, which is removed at the end.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[1]}")" && pwd -P)
root=$(cd "$here/../.." && pwd -P)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/Zoë's work"
cd "$scratch/Zoë's work"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# install_sheen: into ./prefix, from the folder $build. Moving it shows that nothing depends on where it was installed.
install_sheen() {
  "$CMAKE" --install "${build:?}" --prefix "$PWD/first place" >/dev/null
  mv "first place" prefix
}

# documented PAGE LANGUAGE TEXT: the first such block of the manual that holds the text.
documented() {
  awk -v fence="\`\`\`$2" -v wanted="$3" '
    /^```/ { if (index(block, wanted)) { printf "%s", block; exit } block = ""; inside = $0 == fence; next }
    inside { block = block $0 "\n" }' "$root/docs/$1.md"
}
