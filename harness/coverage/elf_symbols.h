// The functions of a linked x86-64 ELF file, by its symbols. The file need not be loaded anywhere;
// addresses are the file's own, to which a process adds its load bias.
#ifndef HARNESS_COVERAGE_ELF_SYMBOLS_H
#define HARNESS_COVERAGE_ELF_SYMBOLS_H

#include "support/list.h"
#include "support/map.h"
#include "support/text.h"

typedef struct {
  uint64_t address, size;
  const char *symbol; // mangled
  const char *source; // such as "Mem2Reg.cpp"; null unless the symbol is local
  bool weak;
} ElfFunction;

// All strings point into the mapped file.
typedef struct {
  const uint8_t *bytes;
  size_t size;
  LIST(ElfFunction) functions; // by address, one for each
  Map imports;                 // an address in the GOT -> the symbol that is put there
} ElfSymbols;

// On failure appends the path and the cause. Close it in either case.
bool elf_symbols_open_unstripped(ElfSymbols *elf, const char *path, Text *error);
// Lists only the functions that hold these addresses, since sorting all takes longer than a crash
// does. A stripped file has those that it exports.
bool elf_symbols_open_around(ElfSymbols *elf, const char *path, const uint64_t *addresses,
                             size_t count);
void elf_symbols_close(ElfSymbols *elf);

// The function that holds the address, or null.
const ElfFunction *elf_symbols_function_at(const ElfSymbols *elf, uint64_t address);
// Null unless the file holds that many bytes for the address.
const uint8_t *elf_symbols_bytes_at(const ElfSymbols *elf, uint64_t address, uint64_t size);
// The symbol that a stub of the PLT, or a slot of the GOT, stands for; else null.
const char *elf_symbols_import_at(const ElfSymbols *elf, uint64_t address);

#endif
