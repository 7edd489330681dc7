#!/usr/bin/env bash
# usage: prints.sh EXPECTED_FILE PROGRAM
set -euo pipefail

for device in cpu vulkan; do
  SHEEN_DEVICE=$device "$2" | diff --unified --label "the manual" --label "on $device" "$1" -
done
