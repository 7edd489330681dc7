# shellcheck shell=bash
# shellcheck disable=SC2154 # ./dev sets $root, $build, $tools and $jobs.
# Has Mesa's drivers for five GPUs compile the kernels of the benchmarks and the examples. See docs/gpu-compilers.md.

# shellcheck source=scripts/debian.sh
source "$root/scripts/debian.sh"

# as_gpu GPU PROGRAM ARGUMENT...: each driver gets a shim in place of the kernel's, and one model of GPU from it.
as_gpu() {
  local mesa=$tools/mesa driver shim
  local libraries=$mesa/usr/lib/x86_64-linux-gnu drivers=$mesa/usr/share/vulkan/icd.d
  case $1 in
    amd) driver=radeon shim=$libraries/libamdgpu_noop_drm_shim.so ;;
    nvidia) driver=nouveau shim=$libraries/libnouveau_noop_drm_shim.so ;;
    intel) driver=intel shim=$build/bench/isa/libsheen_i915_shim.so ;;
    adreno) driver=freedreno shim=$libraries/libfreedreno_noop_drm_shim.so ;;
    apple) driver=asahi shim=$libraries/libasahi_noop_drm_shim.so ;;
    *) fail "there is no GPU '$1': choose amd, nvidia, intel, adreno or apple" ;;
  esac
  # The program's own path could lead to another libdrm, whose calls the shims would miss.
  local preloaded=("$build/bench/isa/libsheen_isa_twin.so" "$shim" "$libraries"/libdrm{.so.2,_amdgpu.so.1})
  env -u VK_ADD_DRIVER_FILES VK_DRIVER_FILES="$drivers/${driver}_icd.json:$drivers/lvp_icd.json" \
    AMDGPU_GPU_ID=navi31 NOUVEAU_CHIPSET=192 FD_GPU_ID=740 LP_NATIVE_VECTOR_WIDTH="${vector_bits:-512}" \
    MESA_SHADER_CACHE_DISABLE=true SHEEN_CACHE=0 SHEEN_DEVICE=vulkan SHEEN_ISA_GPU="$1" SHEEN_ISA_FOLDER="$build/isa/$1" \
    "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries" --preload "$(IFS=:; echo "${preloaded[*]}")" "${@:2}"
}

# study_program GPU PROGRAM ARGUMENT...
study_program() {
  as_gpu "$@" >>"$build/isa/$1/log.txt" 2>&1 || grep -q 'which device .* lacks' <(tail -n 3 "$build/isa/$1/log.txt") ||
    fail "${2##*/} failed as $1: see $build/isa/$1/log.txt"
  echo "{\"workload\": \"${2##*/}\", \"implementation\": \"example\"}" >>"$build/isa/$1/records.jsonl"
}

# study_workloads GPU PATTERN
study_workloads() {
  local folder=$build/isa/$1
  # Four times the small sizes are enough for the shapes that large arrays get.
  as_gpu "$1" "$build/bin/sheen_bench" --size small --scale 4 --untimed "$folder/records.jsonl" \
    --benchmark_filter="$2" >>"$folder/log.txt" 2>&1 || fail "the benchmarks failed as $1: see $folder/log.txt"
}

# study_gpu GPU [WORKLOAD...]: without a list, it also takes what matters only for its spills.
study_gpu() {
  local gpu=$1 output=$build/isa/$1/output example workloads
  echo "dev: compiling for $gpu" >&2
  mkdir -p "$build/isa/$gpu"
  shift
  if [[ $# == 0 ]]; then
    # `sobel_stream` has the kernels of `sobel`.
    workloads=$("$build/bin/sheen_bench" --size small --benchmark_list_tests 2>&1 |
      sed -n '/^sobel_stream/d; s|/sheen_vulkan.*||p' | sort -u)
    [[ -n $workloads ]] || fail "sheen_bench lists no workload for Vulkan"
  else
    workloads=$(printf '%s\n' "$@")
  fi
  # With 16 lanes, lavapipe overruns its own stack on loads of 64-bit numbers.
  local wide narrow has_64_bits='^(power_iteration|sparse|groupby)$' implementations="/(sheen_vulkan|glsl_tuned)"
  wide=$(sed -E "/$has_64_bits/d" <<<"$workloads" | paste -sd '|')
  narrow=$(sed -En "/$has_64_bits/p" <<<"$workloads" | paste -sd '|')
  [[ -z $wide ]] || study_workloads "$gpu" "^($wide)$implementations"
  [[ -z $narrow ]] || vector_bits=256 study_workloads "$gpu" "^($narrow)$implementations"
  [[ $# == 0 ]] || return 0
  study_program "$gpu" "$build/bin/sobel" "$build/isa/scene"/* -o "$output"
  study_program "$gpu" "$build/bin/kernels"
  # The first need no doubles.
  vector_bits=256 study_program "$gpu" "$build/bin/algorithms" quicksort monte_carlo
  vector_bits=256 study_program "$gpu" "$build/bin/algorithms" --size 32 power_iteration conjugate_gradient gaussian_elimination
  for example in vortex cavity cylinder; do
    study_program "$gpu" "$build/bin/latbol" --case "$example" --size 64 --steps 8 -o "$output"
  done
  vector_bits=256 study_program "$gpu" "$build/bin/pathtracer" --width 64 --samples 4 -o "$output"
  vector_bits=256 study_program "$gpu" "$build/bin/autodiff" -o "$output"
}

# study_isa [--gpus LIST] [--workloads LIST] [-- PROGRAM ARGUMENT...]
study_isa() {
  local gpus=amd,nvidia,intel,adreno,apple workloads='' gpu study studies=()
  while [[ $# -gt 0 && $1 != -- ]]; do
    [[ $# -gt 1 && $1 =~ ^--(gpus|workloads)$ ]] ||
      fail "usage: ./dev isa [--gpus LIST] [--workloads LIST] [-- PROGRAM ARGUMENT...]"
    if [[ $1 == --gpus ]]; then gpus=$2; else workloads=${2//,/ }; fi
    shift 2
  done
  unpack_debian "$tools/mesa" sid whole mesa-vulkan-drivers mesa-drm-shim
  build sheen_isa sheen_isa_twin sheen_i915_shim
  [[ $# -gt 0 ]] || build sheen_bench
  [[ $# -gt 0 || -n $workloads ]] || build sobel scene kernels algorithms latbol pathtracer autodiff
  rm -rf "$build/isa"
  mkdir -p "$build/isa"
  [[ $# -gt 0 || -n $workloads ]] || "$build/bin/scene" --frames 1 --device cpu -o "$build/isa/scene" >/dev/null
  for gpu in ${gpus//,/ }; do
    if [[ $# -gt 0 ]]; then
      mkdir -p "$build/isa/$gpu"
      vector_bits=256 study_program "$gpu" "$(type -P "${2:-}" || fail "there is no program '${2:-}'")" "${@:3}"
    else
      # shellcheck disable=SC2086 # A list of words.
      study_gpu "$gpu" $workloads &
      studies+=($!)
      ((${#studies[@]} < jobs)) || { wait "${studies[0]}" && studies=("${studies[@]:1}"); } || exit
    fi
  done
  for study in "${studies[@]}"; do wait "$study"; done
  "$build/bin/sheen_isa" "$build/isa"
}
