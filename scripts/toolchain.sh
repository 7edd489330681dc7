# shellcheck shell=bash
# shellcheck disable=SC2154 # ./dev sets $root.
# Finds or installs the tools that ./dev needs, and puts them in the environment.

tools=$(realpath -m "${SHEEN_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/sheen}")

# Without lower bounds, the solver would settle conflicts by taking releases that are years old.
toolchain_packages=(
  'gxx=16' 'cmake>=3.30' 'ninja>=1.12' 'ccache>=4.10' 'patchelf>=0.17'
  'libvulkan-loader>=1.4' 'libvulkan-headers>=1.4' 'vulkan-validation-layers>=1.4' 'vulkan-tools>=1.4'
  'vulkan-memory-allocator>=3.3' 'mesa-lavapipe>=26' 'shaderc>=2026' 'spirv-tools>=2026' 'spirv-headers>=1.4'
  'tbb-devel>=2022' 'gtest>=1.15' 'benchmark>=1.9'
  'libpng>=1.6' 'zlib>=1.3' 'libjpeg-turbo>=3' 'libexif>=0.6' 'cli11>=2.4' 'indicators>=2.3'
  'nlohmann_json>=3.11' 'elfutils>=0.190' 'openmpi>=5' 'pkg-config>=0.29' 'make>=4.3' 'eigen>=3.4' 'glm>=1'
  'xxhash>=0.8' 'libboost-headers>=1.85'
)
# These do not solve together with lavapipe, which needs another LLVM. clang-22 has the compiler's own headers.
lint_packages=('clang-tools=22' 'clang-22' 'shellcheck>=0.10')

# install_packages FOLDER PACKAGE...: does nothing if the folder already has this very list. Checkouts of different
# ages share the folder, so it remembers each list that it has had.
install_packages() {
  local folder=$1 installer action=create
  shift
  if grep -sqxF -- "$*" "$folder/sheen-lists"; then return 0; fi

  installer=$(type -P micromamba mamba conda | head -n 1) || true
  [[ -n $installer ]] || fail "some tools are missing, and installing them takes micromamba, mamba or conda.
Get micromamba with 'brew install micromamba' or from your distribution, or see
https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html
Or install the dependencies yourself: docs/building.md lists them."

  echo "dev: installing tools from conda-forge into $folder" >&2
  [[ ! -d $folder/conda-meta ]] || action=install
  "$installer" "$action" --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2 ||
    fail "$installer could not install the tools into $folder"
  echo "$*" >>"$folder/sheen-lists"
}

# Whether the project configures with this machine's own tools, and has a Vulkan device and the layer to test with.
system_is_suitable() {
  cmake -S "$root" --preset default -B "$root/build/probe" &>/dev/null || {
    rm -rf "$root/build/probe"
    return 1
  }
  local summary
  summary=$(vulkaninfo --summary 2>/dev/null) && [[ $summary == *VK_LAYER_KHRONOS_validation*deviceName* ]]
}

use_own_toolchain() {
  local folder=$tools/toolchain
  install_packages "$folder" "${toolchain_packages[@]}"
  [[ $PATH != "$folder/bin:"* || ${CXX:-} != "$folder/bin/g++" ]] || return 0
  export PATH=$folder/bin:$PATH CC=$folder/bin/gcc CXX=$folder/bin/g++
  export CMAKE_PREFIX_PATH=$folder${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  # Added to the system's drivers and layers, so that a real GPU stays visible.
  local lavapipe=("$folder"/share/vulkan/icd.d/lvp_icd.*.json)
  export VK_ADD_DRIVER_FILES=${lavapipe[0]}${VK_ADD_DRIVER_FILES:+:$VK_ADD_DRIVER_FILES}
  export VK_ADD_LAYER_PATH=$folder/share/vulkan/explicit_layer.d${VK_ADD_LAYER_PATH:+:$VK_ADD_LAYER_PATH}
}

use_toolchain() {
  export CXX=${CXX:-$(type -P g++-16 || echo c++)}
  if [[ -d $tools/toolchain ]] || ! system_is_suitable; then use_own_toolchain; fi
}

use_lint_tools() {
  install_packages "$tools/lint" "${lint_packages[@]}"
  export PATH=$tools/lint/bin:$PATH
}
