#!/usr/bin/env bash
# usage: inspect_test.sh TEST INSPECTOR FOLDER_OF_BUILT_SAMPLES
# shellcheck source=tests/support/script.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/script.sh"

inspector=$2 built=$3
program=$built/inspected_program object=$built/CMakeFiles/inspected_object.dir/samples.cpp.o
archive=$built/libinspected_archive.a

# ends STATUS ARGUMENT...: leaves what the inspector printed in $output.
ends() {
  local status=0
  output=$("$inspector" "${@:2}" 2>&1) || status=$?
  ((status == $1)) || fail "status $status, not $1, for ${*:2}: $output"
}

says() {
  for text; do [[ $output == *"$text"* ]] || fail "no '$text' in: $output"; done
}

lacks() { [[ $output != *"$1"* ]] || fail "'$1' in: $output"; }

# The member at this path of the JSON in $output.
member() {
  echo "$output" >listing.json
  echo "file(READ listing.json all)
        string(JSON found GET \"\${all}\" $*)
        message(\"\${found}\")" >member.cmake
  "$CMAKE" -P member.cmake 2>&1
}

line_of() { grep -nF -m 1 "$1" "$here/samples.cpp" | cut -d : -f 1; }

# overwrite FILE OFFSET ESCAPED_BYTES
overwrite() { printf %b "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }

# patched PATTERN OFFSET ESCAPED_BYTES: copies the program, and overwrites it so far after the first match.
patched() {
  cp "$program" patched
  overwrite patched $(($(LC_ALL=C grep -aboP "$1" "$program" | sed -n '1s/:.*//p') + $2)) "$3"
}
record='\x7fsheenkernel' module='\x03\x02\x23\x07\x00\x05\x01\x00'

listing() {
  ends 0 "$program"
  says "stages twice|next (twice_next)" "value   by: 4 bytes" "view    table: rank 1, elements of 8 bytes" \
    "needs      float64 at samples.cpp:$(line_of 'double größe')" "(times_1)" "(times_2)" "kernel greedy" \
    "64 invocations, 4194304 bytes of shared memory" "precondition at samples.cpp:$(line_of 'float scale'): factor > 0"

  ends 0 --json --kernel 'twice|next' --kernel größe "$program"
  [[ $(member format) == 1 && $(member kernels 1 stages 1) == next ]] || fail "wrong JSON: $output"
  [[ $(member kernels 0 features 0 feature) == float64 ]] || fail "wrong features: $output"
  [[ $(member kernels 0 word_count) == $("$program" | sed '1,/^größe/d' | grep -c '^[0-9a-f]') ]] || fail "wrong size"
  lacks '"is_planar": true'

  ends 0 --json --kernel climb --kernel scale "$program"
  [[ $(member kernels 0 shapes has_strips) == ON && $(member kernels 0 shapes has_rows) == ON &&
    $(member kernels 1 shapes has_strips) == OFF && $(member kernels 1 shapes has_rows) == OFF &&
    $(member kernels 0 shapes long_stretch) == $("$program" | sed -n '/^climb/{n;s/shapes \([0-9]*\) .*/\1/p}') ]] ||
    fail "wrong shapes: $output"

  ends 0 --json --kernel look_up "$program"
  [[ $(member kernels 0 convention) == 4 && $(member kernels 0 tables word_count) == 9000 ]] || fail "tables: $output"
}

every_kind_of_file() {
  ends 0 --json "$program"
  local expected=$output
  cp "$built/inspected_stripped" no_sections
  overwrite no_sections 40 '\0\0\0\0\0\0\0\0'
  overwrite no_sections 60 '\0\0\0\0'
  for file in "$object" "$archive" "$built/libinspected_library.so" "$built/inspected_stripped" no_sections; do
    ends 0 --json --validate "$file"
    [[ $output == "$expected" ]] || fail "$file has other kernels: $output"
    if grep -qF -e 'canary of the samples' -e 'x * factor' "$file"; then fail "$file holds source text"; fi
  done
  ends 0 --json "$object" "$program"
  [[ $output == "$expected" ]] || fail "a kernel in two files is listed twice"

  # The inspector holds the magic that it searches for.
  ends 0 "$inspector"
  says "0 kernel(s)"
  ends 1 --validate "$inspector"
  says "holds no kernels" "sheen::exported<f>"

  echo 'int one() { return 1; }' | "$CXX" -x c++ -c -flto -fno-fat-lto-objects - -o slim.o
  ends 1 slim.o
  says "'slim.o' holds only the compiler's bytecode" "-ffat-lto-objects"
}

first_record_format() {
  "$CXX" -x c -c "$here/first_format.c" -o old.o
  ends 0 --validate old.o
  ends 0 old.o
  says "stages scale" "precondition at samples.cpp:2: factor > 0" "value   factor: 4 bytes"

  # The last word of the first parameter.
  program=old.o patched "$record" 144 '\x01'
  ends 0 patched
  says "laid out field by field"
  ends 0 --json patched
  says '"is_planar": true'
}

kept_ir() {
  ends 1 --ir --kernel climb "$program"
  says "the IR of 'climb' was not kept" "-DSHEEN_KEEP_IR"
  ends 0 --ir --disassemble "$built/CMakeFiles/inspected_ir.dir/kept_ir.cpp.o"
  says "// halve|halve" "multiply.exact f32" "OpFMul"
}

bad_files() {
  ends 1 absent
  says "'absent' cannot be opened: No such file"
  ends 1 .
  says "'.' is a folder"
  mkfifo pipe
  ends 1 pipe
  says "'pipe' is not a plain file"
  touch empty
  for file in empty "$here/samples.cpp"; do
    ends 1 "$program" "$file"
    says "'$file' is not a program, a library or an object"
  done

  local size
  for file in "$program" "$object" "$archive"; do
    size=$(wc -c <"$file")
    for length in 9 40 64 100 1000 $((size / 3)) $((size / 2)) $((size - 100)) $((size - 2)); do
      head -c $length "$file" >short
      ends 1 short
      says "'short' " "truncated"
    done
  done

  patched "$record" 12 '\x63'
  ends 1 patched
  says "record format 99, and this inspector reads up to 2"
  patched "$record" 16 '\0\0\0\x70\xff\xff\xff\x8f'
  ends 1 patched
  says "record is damaged"
  # The counts, and then the name, the words, and the number, kind and name of the parameters.
  local members=$((36 + 4 * $(od -An -j $(($(LC_ALL=C grep -aboP "$record" "$program" | sed -n '1s/:.*//p') + 32)) -N 4 -tu4 "$program")))
  for offset in 24 28 32 $((members + 8)) $((members + 12)) $((members + 16)) $((members + 20)) $((members + 24)) $((members + 32)) $((members + 40)); do
    patched "$record" $offset '\xf0\xff\xff\xff'
    ends 1 patched
    says "'patched' holds a kernel whose record is damaged"
  done
}

bad_arguments() {
  ends 2
  says "name a program"
  ends 2 --frobnicate "$program"
  says "--frobnicate"
  ends 2 --extract '' "$program"
  says "empty value"
  ends 2 --json --disassemble "$program"
  says "exclude each other"
  ends 2 --export out --name 2-d "$program"
  says "'2-d' is not a C identifier"
  ends 1 --kernel absent "$program"
  says "there is no kernel 'absent'; there are:" twice_next
  ends 1 --disassemble --source absent "$program"
  says "there is no source file or folder 'absent'"
  touch file
  ends 1 --extract file/out "$program"
  says "cannot write 'file/out/"
  ends 0 --help
  says "--validate"
}

disassembly() {
  local line
  line="; samples.cpp:$(line_of 'x * factor')"
  ends 0 --disassemble --kernel scale "$program"
  says "samples.cpp was not found: name it with --source" "$line"$'\n'

  mkdir -p deep/er edited other
  { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$here/samples.cpp"; } >deep/er/samples.cpp
  { echo && cat "$here/samples.cpp"; } >edited/samples.cpp
  ends 0 --disassemble --kernel scale "$program"
  says "samples.cpp is './deep/er/samples.cpp'" "$line | return x * factor;  // The canary of the samples."$'\n'
  grep -A 1 -F "$line |" <<<"$output" | grep OpFMul || fail "the product is not under its line: $output"
  spirv-as --target-env vulkan1.2 -o again.spv - <<<"$output"
  spirv-val --target-env vulkan1.2 again.spv

  ends 0 --disassemble --kernel scale --source edited "$program"
  says "'edited/samples.cpp' is not the samples.cpp that was compiled"
  lacks " | "
  sed 's/x \* factor/x + factor/' "$here/samples.cpp" >other/samples.cpp
  ends 0 --disassemble --kernel scale --source other --source deep/er/samples.cpp "$program"
  says "could be 'other/samples.cpp' or 'deep/er/samples.cpp'"
  lacks " | "
}

extraction() {
  ends 0 --extract "new/folder" --validate "$built/inspected_stripped"
  local modules=(new/folder/*.spv)
  says "${#modules[@]} module(s), all valid"
  for file in "${modules[@]}"; do spirv-val --target-env vulkan1.2 "$file"; done
  cat new/folder/{climb,look_up,scale,grx*}.spv | od -An -v -w4 -tx4 | tr -d ' ' | diff - <("$program" | grep -xE '[0-9a-f]{8}')

  patched "$module" 12 '\x02\0'
  ends 1 --validate patched
  says "is not valid: "
  ends 1 --export refused patched
  [[ ! -e refused ]] || fail "an invalid module was exported"
  patched "$module" 22 '\xff\xff'
  ends 1 --disassemble patched
  says "cannot be disassembled"
}

exported_header() {
  mkdir out
  touch out/samples_mine.spv
  cp "$object" samples.o
  ends 0 --export out samples.o
  ends 0 --export out --name again "$program"
  ends 0 --export out --name again --kernel größe "$program"
  [[ $(echo out/again*) == "out/again.h out/again.json out/again_grxc3xb6xc3x9fe.spv" ]] || fail "stale: $(ls out)"
  [[ -f out/samples_mine.spv && -f out/samples_scale.spv ]] || fail "another's file is gone"
  [[ $(od -An -N 16 -tu4 out/samples_look_up.tables | xargs) == "1 2 3 0" ]] || fail "wrong tables"

  for language in "c -std=c89" "c++ -std=c++98"; do
    # shellcheck disable=SC2086 # It is two arguments.
    "$CXX" -x $language -pedantic -Wall -Wextra -Werror -I out "$here/exported.c" -o exported
    ./exported >described
    "$program" | diff - described
  done
  output=$("$CXX" -fsyntax-only -DSHEEN_EXPORT_FORMAT=0 -x c out/again.h 2>&1) && fail "two formats were mixed"
  says "again.h has another export format"
}

devices() {
  ends 0 --devices
  says $'vulkan:0\t' $'cpu\t'
  lacks "run"
  ends 0 --devices --kernel scale "$program"
  says "can run every kernel"
  lacks "cannot"
  ends 0 --devices "$program"
  says "cannot run every kernel"$'\n'"  kernel 'greedy' needs 4194304 bytes of shared memory"
  ends 0 --devices --json "$program"
  [[ $(member devices 0 can_run) == OFF && $(member devices 0 obstacles 0) == *greedy* ]] || fail "wrong JSON: $output"

  VK_LOADER_DRIVERS_DISABLE='*' ends 0 --devices "$program"
  says $'cpu\t' "can run every kernel"
  lacks vulkan
}

"$1"
