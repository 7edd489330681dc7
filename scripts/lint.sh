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
    *.cpp | *.hpp | */simd/*.inc | *.cu | *.cuh) sources+=("$file") ;;
    *.sh | "$root/dev" | "$root/.ci/run") scripts+=("$file") ;;
  esac
done

# What Clang needs to use GCC's standard library.
gcc_library=$(dirname "$("$CXX" -print-libgcc-file-name)")
sysroot=$("$CXX" -print-sysroot)
clang_flags=("--gcc-install-dir=$gcc_library" ${sysroot:+"--sysroot=$sysroot"} -idirafter "${CXX%/bin/*}/include"
  -idirafter "$gcc_library/include" # For <omp.h>.
  "-resource-dir=$(dirname "$(type -P clang-tidy)")/../lib/clang/22" -fconstexpr-steps=2147483647 -w)

# GCC's commands, less the flags that Clang does not know.
write_clang_commands() {
  local unknown='f(reflection|ext-numeric-literals|contract[^ ]*|constexpr-(ops|loop)-limit=[0-9]+|openmp)|-param=[^ ]*'
  mkdir -p "$build/lint"
  sed -E "s/ -($unknown)//g; s| -std=| ${clang_flags[*]}&|" "$build/compile_commands.json" >"$build/lint/compile_commands.json"
}

# tidy UNIT...: half of the time would go to parsing these headers. One form of them serves the units' various flags,
# since no code is generated.
tidy() {
  local header=$build/lint/standard.pch
  printf '#include <%s>\n' algorithm array bit chrono cmath filesystem format fstream functional iostream map memory \
    mutex optional random ranges set span sstream string thread unordered_map vector >"$header.hpp"
  clang++-22 "${clang_flags[@]}" -std=c++26 -fpch-instantiate-templates -x c++-header "$header.hpp" -o "$header" &&
    printf '%s\0' "$@" | xargs -0 -n 1 -P "$jobs" clang-tidy --quiet -p "$build/lint" \
      --extra-arg={-include-pch,"$header",-Xclang,-fno-validate-pch}
}

# Clang 22 cannot parse reflection, annotations or expansion statements, so this leaves out what includes any.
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
    grep -qE '^[^/"]*(\^\^|\[\[ ?=|#include <meta>|template for \()' "${own[@]}" || echo "$unit"
  done | sort -u
}

status=0
((${#scripts[@]} == 0)) || (cd "$root" && shellcheck --external-sources "${scripts[@]}") || status=1
if [[ " ${scripts[*]} " == *" $root/tests/editor/check.sh "* ]]; then "$root/tests/editor/check.sh" "$build" || status=1; fi
if ((${#sources[@]} > 0)); then
  clang-format "${format[@]}" "${sources[@]}" || status=1
  write_clang_commands
  found=$(parsable_units)
  mapfile -t units < <(printf %s "$found")
  ((${#units[@]} == 0)) || tidy "${units[@]}" || status=1
  echo "lint: clang-format on ${#sources[@]} files, clang-tidy on ${#units[@]} and their headers"
fi
exit $status
