#!/usr/bin/env bash
# usage: demo.sh FOLDER
# Runs the examples, which must be on the PATH, on every device, and compares each device's results with the CPU's.
set -euo pipefail

folder=$1
rm -rf "$folder"
disagreements=0

report() {
  local what=$1
  shift
  if "$@"; then
    echo "  $what"
  else
    echo "  FAILED: $what" >&2
    disagreements=$((disagreements + 1))
  fi
}

run_examples() {
  local device=$1 out=$2
  sobel "$folder/input" -o "$out/edges" --device "$device" | sed 's/^/  sobel:    /'
  latbol --case cavity -o "$out/cavity" --device "$device" | sed -n '1s/^/  cavity:   /p'
  latbol --case cylinder -o "$out/cylinder" --device "$device" | sed -n '1s/^/  cylinder: /p'
}

devices=$(sobel --list-devices)
scene -o "$folder/input" >/dev/null

echo "cpu"
run_examples cpu "$folder/cpu"
while read -r device name; do
  [[ $device != cpu ]] || continue
  echo "$device ($name)"
  out=$folder/${device/:/_}
  run_examples "$device" "$out"
  report "edges equal the CPU's" diff -rq "$folder/cpu/edges" "$out/edges"
  for flow in cavity cylinder; do
    report "$flow equals the CPU's" diff -rq "$folder/cpu/$flow" "$out/$flow"
  done
done <<<"$devices"

[[ $devices == *vulkan:* ]] || echo "There is no Vulkan device, so nothing was compared."
echo "The pictures are in $folder"
((disagreements == 0))
