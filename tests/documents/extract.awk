# Writes each program of the given pages to `folder`, as PAGE_NUMBER.cpp. A C++ block that includes nothing continues the
# one before it. The block after the line "It prints:" is that program's output, and goes to PAGE_NUMBER.txt.

FNR == 1 {
  page = FILENAME
  gsub(/.*\/|\.md$/, "", page)
  number = 0
}

/^```/ {
  if (language == "cpp") {
    if (block ~ /#include/) ++number
    printf "%s", block > (folder "/" page "_" number ".cpp")
  } else if (language != "" && is_output) {
    printf "%s", block > (folder "/" page "_" number ".txt")
  }
  is_output = last_line == "It prints:"
  language = substr($0, 4)
  block = last_line = ""
  next
}

language != "" { block = block $0 "\n" }
language == "" && NF > 0 { last_line = $0 }
