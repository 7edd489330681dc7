# shellcheck shell=bash
# shellcheck disable=SC2154 # ./dev sets $root, $build and $tools.
# Tries Sheen's modules on two other consumers of SPIR-V: the driver SwiftShader, and SPIRV-Cross's translation to Metal.

# shellcheck source=scripts/debian.sh
source "$root/scripts/debian.sh"

# SwiftShader takes the place of every other driver. Debian 12's SPIRV-Cross is too old for atomics at an address.
use_other_drivers() {
  unpack_debian "$tools/swiftshader" bookworm alone chromium-common
  unpack_debian "$tools/spirv-cross" trixie whole spirv-cross
  export VK_DRIVER_FILES=$tools/swiftshader/usr/lib/chromium/vk_swiftshader_icd.json PATH=$build/bin:$PATH
}

# Reads GoogleTest's output. SwiftShader has no 64-bit types and small groups, so a test that needs more is let off.
judge_tests() {
  awk -v program="$1" '
    /^\[ RUN/ { text = ""; is_let_off = 0; is_running = 1 }
    { text = text $0 "\n" }
    /which device .* lacks|invocations, but device/ { is_let_off = 1 }
    /^\[ +(OK|SKIPPED) / && is_running { passed += /OK/; is_running = 0 }
    /^\[  FAILED / && is_running { if (is_let_off) ++let_off; else { ++failed; printf "%s", text } is_running = 0 }
    END {
      if (is_running) { ++failed; printf "%s", text }
      printf "%s on SwiftShader: %d passed, %d failed, %d need what it lacks\n", program, passed, failed, let_off
      exit failed > 0 || passed == 0
    }'
}

# test_on_swiftshader FILTER PROGRAM...
test_on_swiftshader() {
  local program status=0
  for program in "${@:2}"; do
    { SHEEN_TEST_DEVICE_NAME=SwiftShader timeout 600 "$program" --gtest_filter="$1" 2>&1 || true; } | judge_tests "$program" || status=1
  done
  return $status
}

# There is no compiler of Metal to run here, so this looks for what a cast from pointer to pointer turns into.
translate_to_metal() {
  local folder=$build/metal module status=0
  rm -rf "$folder"
  sheen-inspect --extract "$folder" "$@" >/dev/null
  for module in "$folder"/*.spv; do
    run_debian "$tools/spirv-cross" spirv-cross --msl --msl-version 30000 "$module" --output "${module%.spv}.metal" || status=1
  done
  ! grep -l 'as_type<device' "$folder"/*.metal || status=1
  echo "SPIRV-Cross translated $(find "$folder" -name '*.metal' | wc -l) modules to Metal"
  return $status
}

# test_other_drivers [--all]
test_other_drivers() {
  local status=0 programs=(contracts_test workgroup_test library_on_device) filter='*/vulkan:*float*'
  if [[ ${1:-} == --all ]]; then
    programs+=(algorithms_test algorithm_inputs_test backend_test examples_test interop_test kernel_test natural_test
      pipeline_test streams_test)
    filter='*'
  else
    test_on_swiftshader '*/staged' algorithms_test || status=1
  fi
  test_on_swiftshader "$filter" "${programs[@]}" || status=1
  random_narrow_test || status=1
  translate_to_metal "$build/backends/libsheen.so" "$build"/bin/{sobel,latbol,pathtracer,kernels,algorithms} || status=1
  return $status
}
