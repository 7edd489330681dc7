#!/usr/bin/env bash
# The entry point of a bundle.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)
export PATH=$here/bin:$PATH

run_tests() {
  # Unpacked elsewhere, because the bundle may be read-only.
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  mkdir "$scratch/bin" "$scratch/lib"
  ln -s "$here"/bin/* "$scratch/bin"
  ln -s "$here"/lib/* "$scratch/lib"
  cp -r "$here/layers" "$scratch"
  gzip -dc "$here/lib/libVkLayer_khronos_validation.so.gz" >"$scratch/lib/libVkLayer_khronos_validation.so"
  export VK_ADD_LAYER_PATH=$scratch/layers

  sobel --list-devices
  local test passed=0 failed=0
  while read -r test; do
    gzip -dc "$here/bin/$test.gz" >"$scratch/bin/$test"
    chmod +x "$scratch/bin/$test"
    if "$scratch/bin/$test" --gtest_brief=1 "$@" </dev/null; then
      passed=$((passed + 1))
    else
      echo "FAILED: $test"
      failed=$((failed + 1))
    fi
  done <"$here/tests.txt"
  echo "$passed passed, $failed failed"
  ((failed == 0))
}

case ${1:-} in
  test) run_tests "${@:2}" ;;
  bench) sheen_bench_portable "${@:2}" ;;
  demo) "$here/demo.sh" "$(mktemp -d sheen-demo-XXXX)" ;;
  *)
    echo "usage: run test [GOOGLETEST_FLAG...] | bench [--json FILE] [FLAG...] | demo" >&2
    exit 2
    ;;
esac
