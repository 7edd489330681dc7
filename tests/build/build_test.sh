#!/usr/bin/env bash
# usage: build_test.sh TEST BUILD_FOLDER
# shellcheck source=tests/support/script.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/script.sh"

build=$2

# refuses MESSAGE CMAKE_ARGUMENT...: configuring gives one error, which holds the message.
refuses() {
  local log
  if log=$("$CMAKE" "${@:2}" 2>&1); then fail "CMake accepted ${*:2}"; fi
  [[ $(grep -c 'CMake Error' <<<"$log") == 1 ]] || fail "not exactly one error in: $log"
  [[ $(tr -s ' \n' ' ' <<<"$log") == *"$1"* ]] || fail "no '$1' in: $log"
}

# stops MESSAGE TARGET: building fails, and the log holds the message.
stops() {
  local log
  if log=$("$CMAKE" --build out --target "$2" 2>&1); then fail "$2 was built"; fi
  [[ $log == *"$1"* ]] || fail "no '$1' in: $log"
}

# gives TEXT PROGRAM
gives() {
  for device in cpu vulkan; do
    [[ $("$2" $device) == "$1" ]] || fail "on $device, $2 does not print '$1'"
  done
}

prints() {
  "$CMAKE" --build out --parallel 1
  gives "$1" out/unoptimised
  gives "$1" out/optimised
}

# Makes a repository of the library's sources as they stand, and prints its URL.
publish_sheen() {
  mkdir repository
  cp -r "$root"/{CMakeLists.txt,LICENSE,backends,cmake,generator,include,runtime,tools} repository
  git -C repository init --quiet --initial-branch=main
  git -C repository add .
  git -C repository -c user.name=Test -c user.email=test@example.invalid -c commit.gpgsign=false commit --quiet -m Sheen
  echo "file://$PWD/repository"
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
}

as_subdirectory() {
  "$CMAKE" -S "$here/consumer" -B out "-DSHEEN_SOURCE=$root" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  [[ ! -e out/sheen/tests && ! -e out/sheen/bench ]] || fail "a subproject configures its tests or benchmarks"
  local command
  command=$(grep -m 1 '"command".*consumer/main.cpp' out/compile_commands.json)
  [[ $command == *-freflection* && $command == *-B*libexec/sheen* && $command == *sheen/include* ]] || fail "the consumer lacks Sheen's flags: $command"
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

# With LTO, collected sections, no symbols, CMake's own precompiled header, and a header's stage in two source files.
release_build() {
  install_sheen
  cp -r "$here/release" .
  "$CMAKE" -S release -B out -DCMAKE_BUILD_TYPE=Release "-DCMAKE_PREFIX_PATH=$PWD/prefix"
  "$CMAKE" --build out --parallel 1 --verbose | tee log
  grep -q -- '-flto.*cmake_pch.*first.cpp' log || fail "first.cpp has no LTO or no precompiled header"
  grep -q '3 module(s), all valid' log || fail "the program does not hold the shared kernel once, and two others"
  gives "10 10 6 -5" out/release
}

namesakes() {
  install_sheen
  "$CMAKE" -S "$here/namesakes" -B out "-DCMAKE_PREFIX_PATH=$PWD/prefix"
  "$CMAKE" --build out --parallel 1
  gives "101 101 101 0 201 201 201 0 " out/linked
  local printed
  for device in cpu vulkan; do
    for kind in plugin unloadable; do
      printed=$(out/loading $device "$PWD/out/lib${kind}_")
      [[ $printed == "101 refused 201 refused 101 refused " ]] || fail "on $device, each $kind gives: $printed"
    done
  done
  # The loader gives all plugins one copy of such an object.
  if nm -D out/libplugin_100.so | grep ' u .*\(describe\|compiled\|plan_of\|kernel_of\|layout_of\)'; then fail "a plugin shares these with others"; fi
  grep -rq -- -ffp-contract=off prefix --include=sheen.pc || fail "pkg-config lets the compiler contract"
}

unity_build() {
  install_sheen
  cp -r "$here/consumer" .
  "$CMAKE" -S consumer -B out "-DCMAKE_PREFIX_PATH=$PWD/prefix"
  "$CMAKE" --build out --target unity
  gives "13 23 33" out/unity
}

# The archive is the installed tree, and the manual's command line builds a program with it.
packed_archive() {
  "$(dirname "$CMAKE")/cpack" --config "$build/CPackConfig.cmake" -B "$scratch/packed"
  mkdir unpacked
  tar -xzf "$scratch"/packed/sheen-*.tar.gz -C unpacked --strip-components 1
  install_sheen
  diff -r prefix unpacked || fail "the archive is not what is installed"
  rm -r prefix

  cp "$here/one_file/main.cpp" .
  local command
  command=$(documented building sh 'pkg-config --cflags')
  [[ $command == *g++* ]] || fail "the manual has no command line"
  # The shell would split the words of pkg-config at a space in the prefix.
  mv unpacked "$scratch/unpacked"
  PKG_CONFIG_PATH=$(dirname "$scratch"/unpacked/lib*/pkgconfig/sheen.pc):${PKG_CONFIG_PATH:-} \
    bash -ec "${command/g++/\"\$CXX\"}"
  gives "2 5 10" ./main
  "$scratch/unpacked/bin/sheen-inspect" main | grep -F 'stages square|next'
  # The inspector and the program use the archive's library, not the one that it was copied from.
  for program in ./main "$scratch/unpacked/bin/sheen-inspect"; do
    [[ $(ldd "$program") == *"=> $scratch/unpacked/"*libsheen* ]] || fail "$program does not load the archive's library"
  done
}

# The manual's program for ranks, with its lines for CMake.
mpi_component() {
  install_sheen
  mkdir ranks
  documented streams cpp '<sheen/mpi.hpp>' >ranks/main.cpp
  printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(ranks CXX)' 'add_executable(app main.cpp)' \
    "$(documented streams cmake sheen::mpi)" >ranks/CMakeLists.txt
  "$CMAKE" -S ranks -B out "-DCMAKE_PREFIX_PATH=$PWD/prefix"
  "$CMAKE" --build out
  [[ $(ldd out/app) == *"=> $PWD/prefix/"*libsheen_mpi* ]] || fail "the program does not load the installed library"
  refuses "The component 'mpi' is missing" out -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
}

configure_without_vulkan() {
  "$CMAKE" -S "$here/generator_alone" -B out "-DSHEEN_URL=$(publish_sheen)" "$@" --no-warn-unused-cli \
    -DCMAKE_DISABLE_FIND_PACKAGE_{Vulkan,TBB}=ON
}

generator_alone() {
  configure_without_vulkan -DCMAKE_DISABLE_FIND_PACKAGE_SPIRV-Tools=ON
  "$CMAKE" --build out --verbose | tee log
  if grep -iE 'lib(vulkan|sheen|tbb)' log <(ldd out/write_module); then fail "the generator brings a library"; fi
  out/write_module >twice.spv
  spirv-val --target-env vulkan1.2 twice.spv
  refuses "sheen_export needs sheen-inspect. Set SHEEN_BUILD_INSPECTOR to ON" out -DEXPORT=ON
}

validated_and_exported() {
  install_sheen
  cp -r "$here/exporting" .
  "$CMAKE" -S exporting -B out "-DCMAKE_PREFIX_PATH=$PWD/prefix"
  "$CMAKE" --build out --target old_program
  [[ $(out/old_program) == "first 7230203" ]] || fail "the C program does not see the exported kernel"
  "$CMAKE" --build out
  spirv-val --target-env vulkan1.2 "out/my kernels/made_first.spv"
  [[ -f out/by_hand_export/by_hand.h ]] || fail "there is no header under the default name"

  sed -i 's/"first"/"other"/' exporting/by_hand.cpp
  "$CMAKE" --build out --target old_program
  [[ $(out/old_program) == "other 7230203" ]] || fail "the C program has the old kernel"
  [[ -f "out/my kernels/made_other.spv" && ! -e "out/my kernels/made_first.spv" ]] || fail "the old module is left"

  sed -i 's/bound = 5/bound = 2/' exporting/by_hand.cpp
  # A second time, since what failed must not count as built.
  for target in by_hand by_hand objects_validate objects_validate old_program; do
    stops "the module of 'other' is not valid" $target
  done
  refuses "the name 'my-kernels' is not a C identifier" out -DNAME=my-kernels
}

slowly_as_subdirectory() {
  "$CMAKE" -S "$here/consumer" -B out "-DSHEEN_SOURCE=$root"
  "$CMAKE" --build out --target unoptimised --parallel 1
  gives "13 23 33" out/unoptimised
}

slowly_after_fetching() {
  "$CMAKE" -S "$here/consumer" -B out "-DSHEEN_URL=$(publish_sheen)"
  "$CMAKE" --build out --target unoptimised --parallel 1
  gives "13 23 33" out/unoptimised
}

slowly_without_vulkan() {
  configure_without_vulkan -DSHEEN_BUILD_INSPECTOR=ON -DEXPORT=ON
  "$CMAKE" --build out --parallel 1
  out/write_module | cmp - out/write_module_export/write_module_twice.spv
  local inspector=out/_deps/sheen-build/tools/inspect/sheen-inspect
  [[ $(ldd $inspector) != *vulkan* ]] || fail "the inspector needs Vulkan"
  [[ $($inspector --devices 2>&1) == *"SHEEN_BUILD_RUNTIME off"* ]] || fail "the inspector does not say why it has no devices"
}

"$1"
