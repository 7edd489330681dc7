// A kernel's description that is read from a record at run time, and owns all that it points to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <sheen/abi/kernel_record.hpp>

namespace sheen::kernel_abi {

class owned_description {
 public:
  owned_description() = default;
  owned_description(const owned_description&) = delete;
  owned_description& operator=(const owned_description&) = delete;

  /// `record` need not be aligned. False if it is damaged.
  bool read(std::string_view record) {
    record_header header;
    if (record.copy(reinterpret_cast<char*>(&header), sizeof header) != sizeof header) return false;
    const std::size_t text_start = sizeof header + ((std::size_t{header.word_count} + 1) * sizeof(std::uint32_t));
    if (text_start + header.text_size >= record.size()) return false;
    words.resize(header.word_count);
    record.copy(reinterpret_cast<char*>(words.data()), words.size() * sizeof(std::uint32_t), sizeof header);
    text = record.substr(text_start, header.text_size);
    return record_reader(words, text, header.first_member, *this).read_all(kernel);
  }

  template <class T> T* room_for(std::span<const T> /*list*/, std::size_t count) {
    return static_cast<T*>(lists_.emplace_back(std::make_shared<T[]>(count + 1)).get());
  }

  std::vector<std::uint32_t> words;
  std::string text;
  kernel_description kernel;

 private:
  std::vector<std::shared_ptr<void>> lists_;
};

}  // namespace sheen::kernel_abi
