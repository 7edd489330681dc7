#!/usr/bin/env bash
# The entry point of a bundle.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)

# Unpacked elsewhere, because the bundle may be read-only.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tar -C "$scratch" --no-same-owner -xzf "$here/programs.tar.gz"
export PATH=$scratch/bin:$PATH

run_tests() {
  export VK_ADD_LAYER_PATH=$scratch/layers
  sobel --list-devices
  local test passed=0 failed=0
  while read -r test; do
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

run_benchmarks() {
  shopt -s nullglob
  local baselines=("$here"/baselines/*)
  sheen_bench_portable "${baselines[@]/#/--with=}" "$@"
}

describe_machine() {
  echo "Sheen $(cat "$here/version.txt")"
  uname -srm
  grep -h -m 1 -E '^(PRETTY_NAME|model name|MemTotal)' /etc/os-release /proc/cpuinfo /proc/meminfo
  sobel --list-devices
  # Where it is installed, this has the driver's version, features and limits.
  ! type -P vulkaninfo >/dev/null || vulkaninfo
}

# A part that fails is what the report is for, so the later ones still run.
write_report() {
  local archive=$PWD/sheen-report.tar.gz failures=0
  : >"$archive"
  mkdir "$scratch/sheen-report"
  cd "$scratch/sheen-report"
  part() {
    local name=$1 outcome=passed
    shift
    "$@" >"$name.txt" 2>&1 || outcome="FAILED with status $?"
    [[ $outcome == passed ]] || failures=$((failures + 1))
    echo "$name: $outcome" | tee -a summary.txt
  }
  describe_machine >machine.txt 2>&1 || true
  part tests "$here/run" test
  part demo "$here/demo.sh" "$scratch/pictures"
  part benchmarks "$here/run" bench --json benchmarks.json --chart benchmarks.svg "$@"
  tar -czf "$archive" --owner=0 --group=0 -C "$scratch" sheen-report
  echo "Send this file: $archive"
  ((failures == 0))
}

# What says most about a new GPU, in minutes: the tests of its own kernels, and one run of each workload.
run_first() {
  local status=0
  "$here/run" test --gtest_filter='devices/algorithms.*/vulkan:example_kernels.*/vulkan:*windows.*/vulkan:devices/kernel_memory.*/vulkan:devices/subgroup_level.*/vulkan' || status=1
  run_benchmarks --benchmark_filter='/(sheen_vulkan|glsl_tuned|copy|cuda)/' --benchmark_repetitions=3 \
    --benchmark_min_time=0.02s "$@" || status=1
  return $status
}

case ${1:-} in
  first) run_first "${@:2}" ;;
  report) write_report "${@:2}" ;;
  test) run_tests "${@:2}" ;;
  bench) run_benchmarks "${@:2}" ;;
  demo) "$here/demo.sh" "$(mktemp -d sheen-demo-XXXX)" ;;
  *)
    echo "usage: run first [BENCHMARK_FLAG...] | report [BENCHMARK_FLAG...] | test [GOOGLETEST_FLAG...] | bench [--json FILE] [FLAG...] | demo" >&2
    exit 2
    ;;
esac
