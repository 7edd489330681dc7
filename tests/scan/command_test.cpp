#include "scan/command.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace sheen::scan {
namespace {

const channel_paths paths{"/dev/fd/200", "/dev/fd/201", "/dev/fd/202", "/dev/fd/203", "/dev/fd/204", "/dev/fd/205"};

TEST(command, the_scan_keeps_what_decides_the_text_and_writes_no_file) {
  const command made = scanning_command(
      {"cc1plus",  "-quiet", "-I",  "a b", "-MD",          "x.d",   "-MF",           "y.d", "-MP",
       "-MT",      "x.o",    "-dD", "-D",  "N=1",          "x.cpp", "-march=native", "-P",  "-fdirectives-only",
       "-include", "c.h",    "-o",  "x.s", "--output-pch", "x.gch"});
  EXPECT_EQ(command(std::ranges::find(made, std::string("-quiet")), made.end()),
            (command{"-quiet", "-I", "a b", "-D", "N=1", "x.cpp", "-march=native", "-include", "c.h"}));
}

TEST(command, finds_the_dependency_file) {
  EXPECT_EQ(dependency_file({"cc1plus", "-MD", "x.d", "x.cpp"}), "x.d");
  EXPECT_EQ(dependency_file({"cc1plus", "-MMD", "x.d", "-MF", "y.d"}), "y.d");
  EXPECT_EQ(dependency_file({"cc1plus", "-MMD", "x.d", "-MFy.d"}), "y.d");
  EXPECT_EQ(dependency_file({"cc1plus", "x.cpp"}), "");
}

TEST(command, takes_the_index_out_of_the_dependencies) {
  EXPECT_EQ(without_index("x.o: x.cpp /dev/fd/200 \\\n /dev/fd/201 a.h \\\n /dev/fd/202\n/dev/fd/200:\n/dev/fd/201:\n"
                          "a.h:\n/dev/fd/202:\n",
                          paths),
            "x.o: x.cpp a.h\na.h:\n");
}

TEST(command, hides_the_path_of_the_captures_in_line_markers_alone) {
  EXPECT_EQ(without_captures_path("# 1 \"/dev/fd/204\" 1\nauto path = \"/dev/fd/204\";\n", paths),
            "# 1 \"<captures>\" 1\nauto path = \"/dev/fd/204\";\n");
}

TEST(command, the_last_switch_counts) {
  EXPECT_TRUE(is_switched_off({"-fexceptions", "-fno-exceptions"}, "exceptions"));
  EXPECT_FALSE(is_switched_off({"-fno-exceptions", "-fexceptions"}, "exceptions"));
}

TEST(command, reads_the_folders_of_the_driver) {
  EXPECT_EQ(program_folders(R"('-c' '-B' '/Zoë'\''s work/' '-D' 'X=-B' '-B' 'b')"), (command{"/Zoë's work/", "b"}));
}

}  // namespace
}  // namespace sheen::scan
