#!/usr/bin/env bash
# usage: bundle.sh BUILD_FOLDER TOOLCHAIN_FOLDER BUNDLE_FOLDER [BASELINE_PROGRAM...]
# Copies the programs, and each library that they take from the toolchain, into a folder that can be moved anywhere.
set -euo pipefail

build=$1 toolchain=$2 bundle=$(realpath -m "$3")
here=$(dirname "${BASH_SOURCE[0]}")
most_bytes=50000000

fail() {
  echo "bundle: $*" >&2
  exit 1
}

[[ ! -e $bundle || -f $bundle/tests.txt || -z $(ls -A "$bundle") ]] || fail "$bundle exists, and is not an earlier bundle"
rm -rf "$bundle"
cmake --install "$build" --prefix "$bundle" --component bundle --strip >/dev/null
mkdir -p "$bundle/lib" "$bundle/layers"
cp "$here/bundle_run.sh" "$bundle/run"
cp "$here/demo.sh" "$here/../LICENSE" "$bundle"

layer=libVkLayer_khronos_validation.so
cp "$toolchain/lib/$layer" "$bundle/lib"
sed -E "s|(\"library_path\": *\")[^\"]*|\1../lib/$layer|" \
  "$toolchain/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json" >"$bundle/layers/validation.json"

# The C library stays the machine's own, since the GPU driver is built against it.
originals=("$toolchain/lib/$layer")
for program in "$bundle"/bin/*; do originals+=("$build/bin/${program##*/}"); done
ldd "${originals[@]}" | sed -nE 's/.* => (.*) \(0x.*/\1/p' | sort -u | while read -r library; do
  [[ $library != "$toolchain"/* && $library != "$build"/* ]] || cp -L "$library" "$bundle/lib"
done

"$("$CXX" -print-prog-name=strip)" --strip-unneeded "$bundle"/lib/*
# shellcheck disable=SC2016 # The dynamic linker expands $ORIGIN.
patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$bundle"/bin/* "$bundle"/lib/*
# Packed, they take a third of the room. `run` unpacks them.
tar -C "$bundle" --remove-files -czf "$bundle/programs.tar.gz" bin lib layers

# A baseline's program needs nothing but the C library and its driver.
mkdir "$bundle/baselines"
(($# == 3)) || cp "${@:4}" "$bundle/baselines"
{ git -C "$here" describe --always --dirty 2>/dev/null || echo unknown; } >"$bundle/version.txt"

bytes=$(du -sb "$bundle" | cut -f 1)
((bytes < most_bytes)) || fail "$bundle has $bytes bytes, and the limit is $most_bytes"
echo "$bundle: $((bytes / 1000000)) MB. Copy it to the other machine, and there run: ./run first | report | test | bench | demo"
