# shellcheck shell=bash
# shellcheck disable=SC2154 # ./dev sets $root, $build and $tools.
# Tests the NEON code on x86-64. There is no cross compiler of GCC 16 to install, so Arm's own is emulated too.

test_neon() {
  install_packages "$tools/arm" --platform=linux-aarch64 'gxx_impl_linux-aarch64=16'
  install_packages "$tools/qemu" 'qemu-execve-aarch64>=10'
  local program=$root/build/neon_instructions_test
  export QEMU_EXECVE=$tools/qemu/bin/qemu-execve-aarch64 QEMU_LD_PREFIX=$tools/arm/aarch64-conda-linux-gnu/sysroot
  "$QEMU_EXECVE" "$tools/arm/bin/aarch64-conda-linux-gnu-g++" -std=c++26 -O2 -Wall -Wextra -Werror -static \
    -I"$root/include" -I"$build/include" -I"$root/backends" "$root/tests/vectors/instructions_test.cpp" -o "$program"
  "$QEMU_EXECVE" "$program"
}
