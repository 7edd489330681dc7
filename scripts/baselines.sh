# shellcheck shell=bash
# shellcheck disable=SC2154 # ./dev sets $root, $build, $tools and $jobs.
# Gets the benchmark's optional baselines. Those that are programs of their own are built into build/NAME.

# These do not solve together with lavapipe, which needs another LLVM.
opencl_packages=('pocl-cpu=7' 'ocl-icd>=2.3' 'opencl-headers>=2024' 'clhpp>=2')

# build_baseline NAME CMAKE_FLAG...: adds the program to $baselines.
build_baseline() {
  local name=$1 folder=$root/build/$1
  shift
  {
    [[ -f $folder/build.ninja ]] || cmake -S "$root/bench/$name" -B "$folder" -G Ninja --fresh --log-level=WARNING "$@" &&
      cmake --build "$folder" --parallel "$jobs"
  } >&2 || fail "the $name baseline does not build. To go on without it, leave it out of SHEEN_BASELINES."
  baselines+=("$folder/sheen_bench_$name")
}

build_opencl_baseline() {
  install_packages "$tools/opencl" "${opencl_packages[@]}"
  build_baseline opencl -DCMAKE_PREFIX_PATH="$tools/opencl" -DCMAKE_EXE_LINKER_FLAGS=-Wl,--disable-new-dtags
}

build_cuda_baseline() {
  if ! type -P "${CUDACXX:-nvcc}" >/dev/null; then
    echo "dev: there is no nvcc, so the cuda baseline is left out" >&2
    return
  fi
  # The toolchain's GCC is newer than nvcc accepts.
  local system_compiler
  system_compiler=$(PATH=${PATH//"$tools/toolchain/bin:"/} type -P g++) || true
  CUDAHOSTCXX=${CUDAHOSTCXX:-$system_compiler} build_baseline cuda
}

# link_baseline NAME PACKAGE: makes it a part of sheen_bench.
link_baseline() {
  install_packages "$tools/$1" "$2"
  local setting="SHEEN_${1^^}_PREFIX:PATH=$tools/$1"
  grep -qxF "$setting" "$build/CMakeCache.txt" || cmake "$build" --log-level=WARNING "-D$setting" >&2
}

build_ispc_baseline() { link_baseline ispc 'ispc>=1.17'; }
build_openblas_baseline() { link_baseline openblas 'openblas>=0.3.28'; }
build_fftw_baseline() { link_baseline fftw 'fftw>=3.3.10=nompi*'; }

# build_baselines NAME...: sets $baselines to the programs of those that SHEEN_BASELINES names.
build_baselines() {
  baselines=()
  local name
  for name in ${SHEEN_BASELINES-opencl cuda ispc openblas fftw}; do
    [[ $name =~ ^(opencl|cuda|ispc|openblas|fftw)$ ]] || fail "SHEEN_BASELINES takes any of opencl, cuda, ispc, openblas and fftw, not '$name'"
    [[ " $* " != *" $name "* ]] || "build_${name}_baseline"
  done
}
