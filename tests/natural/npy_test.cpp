// The bytes of .npy files, as NumPy's description of the format gives them.
#include <sheen/npy.hpp>

#include <complex>
#include <fstream>
#include <string>
#include <vector>

#include "support/checks.hpp"
#include "support/scratch_folder.hpp"

namespace npy {

using sheen::array;
using std::vector;
using namespace sheen::test;
using namespace std::string_literals;

class npy_files : public testing::Test {
 protected:
  void save(const std::string& header, const std::string& elements, char version = 1) const {
    std::ofstream(file, std::ios::binary) << "\x93NUMPY" << version << '\0' << char(header.size())
                                          << std::string(version == 1 ? 1 : 3, '\0') << header << elements;
  }

  [[nodiscard]] std::string complaint() const {
    return message_of<sheen::error>([&] { return sheen::read_npy<short>(file); });
  }

  scratch_folder folder;
  const std::filesystem::path file = folder / "größe 1.npy";
};

TEST_F(npy_files, are_written_as_numpy_writes_them) {
  sheen::write_npy(file, array<short>{1, -2});
  const std::string header = "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }";
  EXPECT_EQ(contents_of(file),
            "\x93NUMPY\1\0v\0"s + header + std::string(117 - header.size(), ' ') + "\n\1\0\xfe\xff"s);
}

TEST_F(npy_files, come_back_as_they_went) {
  const array<std::complex<float>, 3> values(generated(12, [](int i) { return std::complex<float>(float(i), -1); }), 2,
                                             3, 2);
  sheen::write_npy(file, values);
  const auto read = sheen::read_npy<std::complex<float>, 3>(file);
  EXPECT_EQ(read.extents(), values.extents());
  EXPECT_EQ(values_of(read), values_of(values));
  sheen::write_npy(file, array<bool, 0>(true));
  EXPECT_TRUE((sheen::read_npy<bool, 0>(file).value()));
  sheen::write_npy(file, array<double, 2>(0, 4));
  EXPECT_EQ((sheen::read_npy<double, 2>(file).extent(1)), 4);
}

TEST_F(npy_files, may_have_either_order_of_bytes_and_of_axes) {
  save("{\"shape\": (2L, 3L), \"fortran_order\": True, \"descr\": \">i2\"}\n", "\0\1\0\4\0\2\0\5\0\3\1\0"s, 2);
  EXPECT_EQ(values_of(sheen::read_npy<short, 2>(file)), (vector<short>{1, 2, 3, 4, 5, 256}));
}

TEST_F(npy_files, that_do_not_fit_are_refused_with_the_cause) {
  EXPECT_TRUE(contains(complaint(), "No such file"));
  const auto with = [&](const std::string& type, const std::string& shape) {
    save("{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + "}", "ab");
    return complaint();
  };
  EXPECT_TRUE(contains(with("'<f8'", "(1, 1)"), "it holds an array<double, 2>, not an array<std::int16_t, 1>"));
  EXPECT_TRUE(contains(with("'<i2'", "(2000000000,)"), "it ends before its 2000000000 elements do"));
  EXPECT_TRUE(contains(with("'<i2'", "(90000000000,)"), "past the limit"));
  EXPECT_TRUE(contains(with("'<i2'", "(1,"), "its header is damaged"));
  EXPECT_TRUE(contains(with("'|O'", "(1,)"), "the type '|O'"));
  EXPECT_TRUE(contains(with("[('x', '<f4')]", "(1,)"), "its elements are records"));
  std::ofstream(file) << "1,2,3\n";
  EXPECT_TRUE(contains(complaint(), "it is not a .npy file"));
  EXPECT_TRUE(
      contains(message_of<sheen::error>([&] { sheen::write_npy(file / "inside", array<int>(1)); }), "cannot write"));
}

}  // namespace npy
