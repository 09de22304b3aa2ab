// With VOTIVE_SIM_SPOIL_SHARED, a `__shared__` variable is a thread_local with a tag in its name.
// Only the program's symbol table tells where they all are, so nothing here reaches those of a
// stripped program or of a library. There, a variable whose type has a constructor can draw a false
// report of a race.
#pragma once

#include <link.h>

#include <cstdio>
#include <cstring>
#include <memory>
#include <vector>
#include <votive/detail/sim/engine/sanitizers.cuh>
#include <votive/detail/sim/intrinsics/keywords.cuh>

VOTIVE_BEGIN_NAMESPACE
namespace detail::simulator {

class StaticShared {
 public:
  /// Fills the calling operating-system thread's variables with garbage.
  [[gnu::cold]] static void prepare() {
    const auto inProgram = [](dl_phdr_info* program, std::size_t /*size*/, void* /*data*/) {
      static const StaticShared& table = *new StaticShared;
      for (const Symbol& symbol : table.symbols_) {
        symbol.prepare(static_cast<char*>(program->dlpi_tls_data));
      }
      return 1;  // the libraries follow
    };
    dl_iterate_phdr(inProgram, nullptr);
  }

 private:
  struct Symbol {
    std::size_t offset;  ///< in a thread's storage
    std::size_t bytes;

    /// If a variable's type has a constructor, even an empty one, the compiler adds a flag that the
    /// first thread to pass sets and the others read: no race of the kernel's.
    bool isGuard;

    void prepare(char* storage) const {
      if (!isGuard) {
        std::memset(storage + offset, 0xcd, bytes);
      } else if constexpr (sim::kFindsRaces) {
        AnnotateBenignRaceSized("", 0, storage + offset, 1, "");
      }
    }
  };

  [[gnu::cold]] StaticShared() {
    std::FILE* const program = std::fopen("/proc/self/exe", "rb");
    if (program == nullptr) return;
    const auto header = read<ElfW(Ehdr)>(program, 0, 1);
    const auto sections = read<ElfW(Shdr)>(program, header[0].e_shoff, header[0].e_shnum);
    for (std::size_t i = 0; i < header[0].e_shnum; ++i) {
      if (sections[i].sh_type == SHT_SYMTAB)
        search(program, sections[i], sections[sections[i].sh_link]);
    }
    std::fclose(program);
  }

  void search(std::FILE* program, const ElfW(Shdr) & table, const ElfW(Shdr) & strings) {
    const std::size_t count = table.sh_size / sizeof(ElfW(Sym));
    const auto symbols = read<ElfW(Sym)>(program, table.sh_offset, count);
    const auto names = read<char>(program, strings.sh_offset, strings.sh_size);
    const ElfW(Sym)* const end = symbols.get() + count;
    for (const ElfW(Sym)* symbol = symbols.get(); symbol != end; ++symbol) {
      if (ELF64_ST_TYPE(symbol->st_info) != STT_TLS || symbol->st_shndx == SHN_UNDEF) continue;
      const char* const name = &names[symbol->st_name];
      const bool isGuard =
          std::strncmp(name, "_ZGV", 4) == 0 || std::strcmp(name, "__tls_guard") == 0;
      if (isGuard || std::strstr(name, VOTIVE_DETAIL_SHARED_TAG) != nullptr) {
        symbols_.push_back({symbol->st_value, symbol->st_size, isGuard});
      }
    }
  }

  /// Zeros if they cannot be read.
  template <class T>
  static std::unique_ptr<T[]> read(std::FILE* program, std::size_t offset, std::size_t count) {
    std::unique_ptr<T[]> items(new T[count]);
    if (std::fseek(program, static_cast<long>(offset), SEEK_SET) != 0 ||
        std::fread(items.get(), sizeof(T), count, program) != count) {
      std::memset(items.get(), 0, count * sizeof(T));
    }
    return items;
  }

  std::vector<Symbol> symbols_;
};

}  // namespace detail::simulator
VOTIVE_END_NAMESPACE
