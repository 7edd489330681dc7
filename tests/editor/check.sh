#!/usr/bin/env bash
# usage: check.sh BUILD_FOLDER
# Tries the manual's set-up for clangd on a file with stages. `./dev lint` runs this, since it has a recent clangd.
# shellcheck source=tests/support/script.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/script.sh"

cd "$scratch" # Its path goes into URIs as it stands.
documented building yaml SHEEN_EDITOR >.clangd
cp "$root/tests/inspect/samples.cpp" .
sed "s|$root/tests/inspect/samples.cpp|$scratch/samples.cpp|g" "$1/compile_commands.json" >compile_commands.json
clangd=(clangd --log=error "--query-driver=$CXX")

"${clangd[@]}" --check=samples.cpp --check-locations=false || fail "clangd finds errors in a file that compiles"

# after TEXT: the position just after the first such text, counted from zero.
after() {
  awk -v text="$1" '(at = index($0, text)) { printf "{\"line\":%d,\"character\":%d}", NR - 1, at + length(text) - 1; exit }' \
    samples.cpp
}

document="\"uri\":\"file://$scratch/samples.cpp\""
questions=() expected=()
# ask METHOD TEXT PATTERN: the answer for the position after the text must match.
ask() {
  questions+=("\"id\":${#expected[@]},\"method\":\"textDocument/$1\",
               \"params\":{\"textDocument\":{$document},\"position\":$(after "$2")}")
  expected+=("$3")
}
ask completion 'w[0].' '"insertText":"speed"'
ask completion 'auto t : g.' '"insertText":"threads'
ask completion 'swarm.host()[0].' '"insertText":"speed"'
ask completion 'sheen::rep' '"insertText":"repeat'
ask definition 'sheen::step<nex' "\"line\":$(($(grep -n 'int next(' samples.cpp | cut -d : -f 1) - 1))}.*samples.cpp"
ask definition 'sheen::win' 'sheen/window.hpp'
ask hover 'const auto numb' 'result<int, 1>'

text=$(sed 's/[\\"]/\\&/g; s/$/\\n/' samples.cpp | tr -d '\n')
printf '{"jsonrpc":"2.0",%s}\n---\n' \
  '"id":"start","method":"initialize","params":{"capabilities":{}}' \
  "\"method\":\"textDocument/didOpen\",\"params\":{\"textDocument\":{$document,\"languageId\":\"cpp\",\"text\":\"$text\"}}" \
  "${questions[@]}" '"id":"end","method":"shutdown"' '"method":"exit"' |
  "${clangd[@]}" --input-style=delimited --sync --background-index=false >answers
for id in "${!expected[@]}"; do
  answer=$(grep "^{\"id\":$id," answers)
  grep -q "${expected[id]}" <<<"$answer" || fail "no ${expected[id]} for ${questions[id]} in: $answer"
done
echo "lint: clangd completes and navigates in a file with stages"
