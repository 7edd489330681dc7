#!/usr/bin/env bash
# usage: text_test.sh TEST BUILD_FOLDER
# However a file is compiled, the scanner reads what the compiler reads, and leaves the build as it was.
# shellcheck source=tests/support/script.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/script.sh"

build=$2
install_sheen
cp -r "$here/text" .

# The shell would split the words of pkg-config at a space in the prefix.
use_pkg_config() {
  mv prefix "$scratch/prefix"
  PKG_CONFIG_PATH=$(dirname "$scratch"/prefix/lib*/pkgconfig/sheen.pc):${PKG_CONFIG_PATH:-}
  export PKG_CONFIG_PATH
  read -ra flags < <(pkg-config --cflags sheen-generator)
  cd text
}

# reports NUMBER PROGRAM
reports() {
  [[ $("$2") == "host $1, index $1" ]] || fail "$2 prints '$("$2")' in place of $1"
}

set_level() { printf '#pragma once\n#define LEVEL %s\n' "$2" >"$1/include/config.h"; }

text_command_line() {
  use_pkg_config
  mkdir include/noise
  printf '\xEF\xBB\xBF#define SEED 9\r\n' >include/noise/config.h
  echo '#define FORCED 100' >forced.h
  cat >stage.cpp <<'END'
#include <climits>
#include <cstdio>
#include <sheen/sheen.hpp>
#include "config.h"
#include NOISE
[[= sheen::stage]] int scale(int x) {
#if defined(INVERT) && defined(PATH_MAX)
  x = -x;
#endif
  return x * GAIN + LEVEL + SEED + FORCED;
}
int main() {
  const auto got = (sheen::array<int>(std::array{7}) | sheen::step<scale>()).run(sheen::device::open("vulkan"));
  std::printf("host %d, index %d\n", scale(7), got.host()[0]);
}
END
  read -ra all < <(pkg-config --cflags --libs sheen)
  "$CXX" stage.cpp -o stage -DGAIN=10 -D INVERT '-DNOISE=<noise/config.h>' -include forced.h -isystem include \
    "-ffile-prefix-map=$PWD=." "${all[@]}"
  reports 44 ./stage

  "$CXX" "${flags[@]}" -Iinclude -x c++ - -o piped <user.cpp
  reports 5 ./piped
  "$CXX" "${flags[@]}" -Iinclude -save-temps -g3 user.cpp -o saved
  reports 5 ./saved
}

# builds_exactly GENERATOR: through a symbolic link, with module scanning as CMake has it by default.
builds_exactly() {
  mkdir "$scratch/real"
  mv text prefix "$scratch/real"
  ln -s "$scratch/real" "$scratch/linked project"
  cd "$scratch/linked project"
  "$CMAKE" -G "$1" -S "$PWD/text" -B "$PWD/out" "-DCMAKE_PREFIX_PATH=$PWD/prefix"
  "$CMAKE" --build out --parallel 2
  reports 5 out/user
  reports 1 out/other
  "$CMAKE" --build out | tee log
  if grep -E 'Building|Scanning' log; then fail "a second build compiles again"; fi
  sleep 0.1
  set_level text 6
  "$CMAKE" --build out | tee log
  reports 6 out/user
  if grep 'Building.*other' log; then fail "a file that does not include the header is compiled again"; fi
}

text_ninja() {
  builds_exactly Ninja
  grep -q 'Scanning.*user.cpp' log || fail "nothing was scanned for modules"
}

text_make() { builds_exactly "Unix Makefiles"; }

text_ccache() {
  use_pkg_config
  unset CCACHE_DEPEND CCACHE_DISABLE
  # compiles_to NUMBER COUNTER: of which ccache must count one.
  compiles_to() {
    rm -f user.o user.d
    touch -d '1 minute ago' include/config.h ./*pp
    ccache --zero-stats >/dev/null
    ccache "$CXX" "${flags[@]}" -Iinclude -MD -c user.cpp
    "$CXX" user.o -o user
    reports "$1" ./user
    ccache --print-stats | grep -qx "$2	1" || fail "with $mode, no $2 in: $(ccache --show-stats --verbose)"
    grep -q config.h user.d || fail "with $mode, the header is no dependency"
    if grep /dev/fd user.d; then fail "with $mode, the index is a dependency"; fi
  }
  export CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime
  for mode in DIRECT:direct NODIRECT:preprocessed DEPEND:direct; do
    export CCACHE_DIR=$scratch/cache_$mode "CCACHE_${mode%:*}=1"
    set_level . 5
    compiles_to 5 cache_miss
    compiles_to 5 "${mode#*:}_cache_hit"
    set_level . 6
    compiles_to 6 cache_miss
    unset "CCACHE_${mode%:*}"
  done
}

text_precompiled_headers() {
  use_pkg_config
  printf '#include "probe.hpp"\nconstexpr long scanned = 3;\nstatic_assert(scanned_number() >= 3);\n' >all.hpp
  printf '#include "all.hpp"\nREPORT(7)\n' >included.cpp
  echo 'REPORT(8)' >forced.cpp
  "$CXX" "${flags[@]}" -x c++-header all.hpp
  "$CXX" "${flags[@]}" -include all.hpp -H forced.cpp -o forced 2>log
  grep -q '^! .*all.hpp.gch' log || fail "the precompiled header is not used"
  reports 8 ./forced
  "$CXX" "${flags[@]}" included.cpp -o included
  reports 7 ./included
}

text_interrupted() {
  use_pkg_config
  export TMPDIR=$scratch/temporary
  mkdir "$TMPDIR"
  for delay in 0.05 0.2 0.4; do
    timeout -s KILL $delay "$CXX" "${flags[@]}" -Iinclude -pipe -MD -c user.cpp || true
  done
  [[ -z $(ls -A "$TMPDIR") ]] || fail "files are left behind: $(ls -A "$TMPDIR")"
  if grep -s /dev/fd user.d; then fail "the index is left as a dependency"; fi
  "$CXX" "${flags[@]}" -Iinclude user.cpp -o user
  reports 5 ./user
}

# gives_one_error MESSAGE OPTION...
gives_one_error() {
  if "$CXX" "${@:2}" -fsyntax-only two.cpp 2>log; then fail "it compiles with ${*:2}"; fi
  [[ $(grep -c 'error' log) == 1 && $(grep 'error' log) == *"$1"* ]] || fail "not one error '$1' in: $(grep error log)"
}

text_missing_scanner() {
  use_pkg_config
  cat >two.cpp <<'END'
#include <sheen/spirv.hpp>
[[= sheen::stage]] int first(int x) { return x + 1; }
[[= sheen::stage]] int second(int x) { return x + 2; }
int main() { return sheen::spirv<first>.size() + sheen::spirv<second>.size(); }
END
  gives_one_error "sheen: this file is compiled without Sheen's scanner" "${flags[@]/#-B*/-w}"
  gives_one_error "sheen: a file that includes Sheen needs exceptions" "${flags[@]}" -fno-exceptions
  echo 'int main() {}' >plain.cpp
  "$CXX" "${flags[@]}" -fno-exceptions -c plain.cpp
}

"$1"
