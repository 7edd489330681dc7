#!/usr/bin/env bash
# usage: build_test.sh TEST BUILD_FOLDER
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)
root=$here/../..
build=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Everything happens under a path with a space and a letter outside ASCII.
mkdir "$scratch/Zoë's work"
cd "$scratch/Zoë's work"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

install_sheen() {
  "$CMAKE" --install "$build" --prefix "$PWD/first place" >/dev/null
  mv "first place" prefix
}

# refuses MESSAGE CMAKE_ARGUMENT...: configuring gives one error, which holds the message.
refuses() {
  local log
  if log=$("$CMAKE" "${@:2}" 2>&1); then fail "CMake accepted ${*:2}"; fi
  [[ $(grep -c 'CMake Error' <<<"$log") == 1 ]] || fail "not exactly one error in: $log"
  [[ $(tr -s ' \n' ' ' <<<"$log") == *"$1"* ]] || fail "no '$1' in: $log"
}

prints() {
  "$CMAKE" --build out --parallel 1
  for program in out/unoptimised out/optimised; do
    for device in cpu vulkan; do
      [[ $($program $device) == "$1" ]] || fail "on $device, $program does not print '$1'"
    done
  done
}

holds_no_source() {
  grep -q 'a string that the program keeps' "$1" || fail "searching $1 does not find what it must hold"
  for text in 'canary of the source file' 'canary of the header' 'canary of the definitions' 'offset(scale(x))'; do
    grep -rqF "$text" consumer || fail "the consumer has lost its '$text'"
    if grep -qF "$text" "$1"; then fail "$1 holds '$text'"; fi
  done
}

installed_package() {
  install_sheen
  cp -r "$here/consumer" .
  "$CMAKE" -S consumer -B out "-DCMAKE_PREFIX_PATH=$PWD/prefix"
  prints "13 23 33"
  holds_no_source out/unoptimised
  holds_no_source out/optimised

  touch configured
  "$CMAKE" out >/dev/null
  "$CMAKE" --build out
  # It is linked again in any case: GNU ld does not escape the space in this path when it lists its inputs.
  local object=out/CMakeFiles/optimised.dir/main.cpp.o
  [[ -f $object && configured -nt $object ]] || fail "configuring again recompiled the program"

  # Text could also leak in another encoding, such as a symbol's name. It would still make the programs grow.
  local before after
  before=$(cat out/*optimised | wc -c)
  sed -i 's/x + 3/x + 4/' "consumer/device code/nested/offset.h"
  seq -f '// Padding, line %g.' 1000 | tee -a consumer/main.cpp >>consumer/scale.hpp
  prints "14 24 34"
  after=$(cat out/*optimised | wc -c)
  ((after - before < 10000)) || fail "44 KB of comments made the programs grow from $before to $after bytes"

  refuses "there is no file or folder '$PWD/consumer/absent.hpp'" out -DMORE_HEADERS=absent.hpp
  mkdir consumer/empty
  refuses "holds no header files" out -DMORE_HEADERS=empty
}

# The compiler is the oracle: the file must define each macro as the command line does.
command_line_macros() {
  "$CMAKE" -S "$here/macros" -B out -DCMAKE_BUILD_TYPE=Release "-DSHEEN_SOURCE=$root"
  "$CMAKE" --build out
  "$CXX" -dM -E -x c++ out/sheen_device_headers/macros.Release.definitions | grep -E ' (M_|NDEBUG)' | sort >written
  grep -E ' (M_|NDEBUG)' out/CMakeFiles/macros.dir/macros.cpp.o | grep -v M_STATEMENTS | sort | diff - written
  [[ $(wc -l <written) == 12 ]] || fail "not 12 macros in: $(cat written)"
}

as_subdirectory() {
  "$CMAKE" -S "$here/consumer" -B out "-DSHEEN_SOURCE=$root" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  [[ ! -e out/sheen/tests && ! -e out/sheen/bench ]] || fail "a subproject configures its tests or benchmarks"
  local command
  command=$(grep -m 1 '"command".*consumer/main.cpp' out/compile_commands.json)
  [[ $command == *-freflection* && $command == *sheen/include* ]] || fail "the consumer lacks Sheen's flags: $command"
  [[ $command != *-Werror* && $command != *-Wall* ]] || fail "the consumer has Sheen's warnings: $command"
}

unsuitable_compiler() {
  # The same compiler without reflection stands in for an older one.
  printf '#!/bin/sh\nexec "%s" "$@" -fno-reflection\n' "$CXX" >"$scratch/old-c++"
  chmod +x "$scratch/old-c++"
  local message="Sheen needs a compiler with C++26 reflection, annotations and #embed: GCC 16 or later"
  refuses "$message" -S "$root" -B own "-DCMAKE_CXX_COMPILER=$scratch/old-c++"
  install_sheen
  refuses "$message" -S "$here/consumer" -B out "-DCMAKE_CXX_COMPILER=$scratch/old-c++" "-DCMAKE_PREFIX_PATH=$PWD/prefix"
}

# Each C++ block of the manual is a whole source file, named here after its page and line.
documented_code() {
  install_sheen
  cp -r "$here/documents" .
  shopt -s nullglob
  awk '/^```/ { out = "" } out { print > out }
       /^```cpp/ { page = FILENAME; sub(/.*\//, "", page); out = "documents/" page "_" FNR ".cpp" }' \
    "$root"/*.md "$root"/docs/*.md
  local blocks=(documents/*.cpp)
  ((${#blocks[@]} > 0)) || fail "the manual has no C++ blocks"
  "$CMAKE" -S documents -B out "-DCMAKE_PREFIX_PATH=$PWD/prefix"
  "$CMAKE" --build out --parallel 1
}

"$1"
