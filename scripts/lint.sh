#!/usr/bin/env bash
# usage: lint.sh BUILD_FOLDER JOBS [--fix] [FILE...]
# Checks the given files, or all of them.
set -euo pipefail

build=$1 jobs=$2
shift 2
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
format=(--dry-run --Werror)
if [[ ${1:-} == --fix ]]; then
  format=(-i)
  shift
fi

if (($# > 0)); then
  mapfile -t files < <(realpath -- "$@")
else
  mapfile -t files < <(find "$root" \( -path "$root/build" -o -name .git -o -name .cache \) -prune -o -type f -print | sort)
fi

sources=() scripts=()
for file in "${files[@]}"; do
  [[ -f $file ]] || { echo "lint: there is no file $file" >&2 && exit 1; }
  case $file in
    *.cpp | *.hpp | *.cu | *.cuh) sources+=("$file") ;;
    *.sh | "$root/dev" | "$root/.ci/run") scripts+=("$file") ;;
  esac
done

# GCC's commands, less the flags that Clang does not know, and with GCC's standard library.
write_clang_commands() {
  local library sysroot
  library=$(dirname "$("$CXX" -print-libgcc-file-name)")
  sysroot=$("$CXX" -print-sysroot)
  local flags="--gcc-install-dir=$library ${sysroot:+--sysroot=$sysroot} -idirafter ${CXX%/bin/*}/include"
  flags+=" -idirafter $library/include" # For <omp.h>.
  flags+=" -resource-dir=$(dirname "$(type -P clang-tidy)")/../lib/clang/22 -fconstexpr-steps=2147483647 -w"
  mkdir -p "$build/lint"
  sed -E "s/ -(f(reflection|contract[^ ]*|constexpr-(ops|loop)-limit=[0-9]+|openmp)|-param=[^ ]*)//g; s| -std=| $flags&|" \
    "$build/compile_commands.json" >"$build/lint/compile_commands.json"
}

# Clang 22 cannot parse reflection or annotations, so this leaves out what includes any.
parsable_units() {
  local words unit file own wanted
  # shellcheck disable=SC2162 # Backslashes join lines and protect spaces here.
  clang-scan-deps -compilation-database "$build/lint/compile_commands.json" -j "$jobs" | while read -a words; do
    unit=${words[1]} own=()
    wanted=false
    for file in "${words[@]:1}"; do
      [[ $file != "$root"/* ]] || own+=("$file")
      # A unity build's unit is none of the sources, but includes several.
      if [[ $file == *.cpp && " ${sources[*]} " == *" $file "* ]]; then wanted=true; fi
    done
    $wanted || continue
    grep -qE '^[^/"]*(\^\^|\[\[ ?=|#include <meta>)' "${own[@]}" || echo "$unit"
  done | sort -u
}

status=0
((${#scripts[@]} == 0)) || (cd "$root" && shellcheck --external-sources "${scripts[@]}") || status=1
if [[ " ${scripts[*]} " == *" $root/tests/editor/check.sh "* ]]; then "$root/tests/editor/check.sh" "$build" || status=1; fi
if ((${#sources[@]} > 0)); then
  clang-format "${format[@]}" "${sources[@]}" || status=1
  write_clang_commands
  units=$(parsable_units)
  printf %s "$units" | xargs -r -d '\n' -n 1 -P "$jobs" clang-tidy --quiet -p "$build/lint" || status=1
  echo "lint: clang-format on ${#sources[@]} files, clang-tidy on $(grep -c . <<<"$units") and their headers"
fi
exit $status
