#include "inspect/constant_data.hpp"

#include <ar.h>
#include <gelf.h>

#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <format>
#include <memory>
#include <span>
#include <stdexcept>
#include <system_error>

namespace sheen::inspect {
namespace {

using elf_handle = std::unique_ptr<Elf, decltype([](Elf* elf) { elf_end(elf); })>;
using data_visitor = std::function<void(std::string_view)>;

template <class Result> Result checked(Result result) {
  if (!result) throw std::runtime_error(std::format("is truncated or damaged ({})", elf_errmsg(-1)));
  return result;
}

std::string_view bytes_of(Elf* elf) {
  std::size_t size = 0;
  const char* bytes = elf_rawfile(elf, &size);
  return {bytes, bytes != nullptr ? size : 0};
}

std::string_view part_of(std::string_view whole, std::uint64_t offset, std::uint64_t size) {
  if (offset > whole.size() || size > whole.size() - offset) {
    throw std::runtime_error(std::format("is truncated or damaged: it has {} bytes, and refers to {} more from byte {}",
                                         whole.size(), size, offset));
  }
  return whole.substr(offset, size);
}

void visit_segments(Elf* elf, const GElf_Ehdr& header, const data_visitor& visit) {
  part_of(bytes_of(elf), header.e_phoff, std::uint64_t{header.e_phnum} * header.e_phentsize);
  for (int i = 0; i < header.e_phnum; ++i) {
    GElf_Phdr segment;
    checked(gelf_getphdr(elf, i, &segment));
    if (segment.p_type == PT_LOAD) visit(part_of(bytes_of(elf), segment.p_offset, segment.p_filesz));
  }
}

/// GCC marks an object that has no machine code with a symbol.
bool is_only_bytecode(Elf* elf, Elf_Scn* symbols, const GElf_Shdr& section) {
  Elf_Data* table = checked(elf_getdata(symbols, nullptr));
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(table, i, &symbol) != nullptr; ++i) {
    const char* name = elf_strptr(elf, section.sh_link, symbol.st_name);
    if (name != nullptr && std::string_view(name) == "__gnu_lto_slim") return true;
  }
  return false;
}

void visit_sections(Elf* elf, const data_visitor& visit) {
  for (Elf_Scn* each = nullptr; (each = elf_nextscn(elf, each)) != nullptr;) {
    GElf_Shdr section;
    checked(gelf_getshdr(each, &section));
    if (section.sh_type == SHT_SYMTAB && is_only_bytecode(elf, each, section)) {
      throw std::runtime_error(
          "holds only the compiler's bytecode for LTO; inspect the linked program, or compile with -ffat-lto-objects");
    }
    if (section.sh_type == SHT_PROGBITS && (section.sh_flags & SHF_ALLOC) != 0) {
      visit(part_of(bytes_of(elf), section.sh_offset, section.sh_size));
    }
  }
}

void visit_elf(Elf* elf, const data_visitor& visit) {
  GElf_Ehdr header;
  checked(gelf_getehdr(elf, &header));
  if ((header.e_ident[EI_DATA] == ELFDATA2LSB) != (std::endian::native == std::endian::little)) {
    throw std::runtime_error("was built for a machine with another byte order");
  }
  // Linkers put this table last, and libelf takes a file that has lost it for one without sections.
  part_of(bytes_of(elf), header.e_shoff, std::uint64_t{header.e_shnum} * header.e_shentsize);
  if (header.e_type == ET_REL) {
    visit_sections(elf, visit);
  } else {
    visit_segments(elf, header, visit);
  }
}

void visit_archive(int descriptor, Elf* archive, const data_visitor& visit) {
  const std::string_view whole = bytes_of(archive);
  std::uint64_t end = SARMAG;
  bool has_index = false;
  for (Elf_Cmd command = ELF_C_READ_MMAP; command != ELF_C_NULL;) {
    const elf_handle member(elf_begin(descriptor, command, archive));
    if (!member) break;
    const Elf_Arhdr& entry = *checked(elf_getarhdr(member.get()));
    end = elf_getbase(member.get()) + entry.ar_size;
    has_index = has_index || std::string_view(entry.ar_name) == "/";
    try {
      if (bytes_of(member.get()).starts_with(ELFMAG)) visit_elf(member.get(), visit);
    } catch (const std::runtime_error& failure) {
      throw std::runtime_error(std::format("has a member {} that {}", entry.ar_name, failure.what()));
    }
    command = elf_next(member.get());
  }
  // To libelf, an archive simply ends where it can read no more. Members are padded to an even size.
  if (end + (end % 2) < whole.size()) throw std::runtime_error("is truncated or damaged: it ends in part of a member");
  if (!has_index) return;
  std::size_t count = 0;
  const Elf_Arsym* index = checked(elf_getarsym(archive, &count));
  for (const Elf_Arsym& symbol : std::span(index, count)) part_of(whole, symbol.as_off, sizeof(ar_hdr));
}

}  // namespace

void visit_constant_data(const std::filesystem::path& file, const data_visitor& visit) {
  std::error_code problem;
  const std::filesystem::file_status status = std::filesystem::status(file, problem);
  if (problem) throw std::runtime_error("cannot be opened: " + problem.message());
  if (!is_regular_file(status)) throw std::runtime_error(is_directory(status) ? "is a folder" : "is not a plain file");
  const std::unique_ptr<std::FILE, decltype([](std::FILE* open) { std::fclose(open); })> opened(
      std::fopen(file.c_str(), "rb"));
  if (!opened) throw std::runtime_error("cannot be opened: " + std::generic_category().message(errno));

  elf_version(EV_CURRENT);
  const elf_handle elf(checked(elf_begin(fileno(opened.get()), ELF_C_READ_MMAP, nullptr)));
  if (elf_kind(elf.get()) == ELF_K_AR) {
    visit_archive(fileno(opened.get()), elf.get(), visit);
  } else if (bytes_of(elf.get()).starts_with(ELFMAG)) {
    visit_elf(elf.get(), visit);
  } else {
    throw std::runtime_error("is not a program, a library or an object in the ELF format");
  }
}

}  // namespace sheen::inspect
