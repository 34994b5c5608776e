#include "harness/coverage/elf_symbols.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Null unless the file holds it, aligned for any of ELF's tables.
static const void *table_at(const ElfSymbols *elf, uint64_t offset, uint64_t size) {
  return offset % 8 == 0 && offset <= elf->size && size <= elf->size - offset ? elf->bytes + offset
                                                                              : NULL;
}

static const Elf64_Ehdr *header_of(const ElfSymbols *elf) {
  return (const void *)elf->bytes;
}

// Null past the last.
static const Elf64_Shdr *section_at(const ElfSymbols *elf, size_t index) {
  const Elf64_Ehdr *header = header_of(elf);
  return index < header->e_shnum
             ? table_at(elf, header->e_shoff + index * sizeof(Elf64_Shdr), sizeof(Elf64_Shdr))
             : NULL;
}

static const Elf64_Shdr *find_section(const ElfSymbols *elf, uint32_t type) {
  const Elf64_Shdr *section;
  for (size_t i = 0; (section = section_at(elf, i)) && section->sh_type != type; i++)
    continue;
  return section;
}

typedef struct {
  const Elf64_Sym *items;
  size_t count;
  const char *names;
  size_t names_size;
} SymbolTable;

// Empty where the file is damaged.
static SymbolTable symbols_in(const ElfSymbols *elf, const Elf64_Shdr *section) {
  const Elf64_Shdr *names = section ? section_at(elf, section->sh_link) : NULL;
  const Elf64_Sym *items = names ? table_at(elf, section->sh_offset, section->sh_size) : NULL;
  if (!items || !names->sh_size || names->sh_offset > elf->size ||
      names->sh_size > elf->size - names->sh_offset ||
      elf->bytes[names->sh_offset + names->sh_size - 1])
    return (SymbolTable){0};
  return (SymbolTable){items, section->sh_size / sizeof *items,
                       (const char *)elf->bytes + names->sh_offset, names->sh_size};
}

static const char *name_of(const SymbolTable *table, size_t index) {
  return index < table->count && table->items[index].st_name < table->names_size
             ? table->names + table->items[index].st_name
             : "";
}

// Of two names for one function, the same one comes first in every build.
static int by_address(const void *left, const void *right) {
  const ElfFunction *a = left, *b = right;
  return a->address != b->address ? (a->address > b->address) - (a->address < b->address)
                                  : strcmp(a->symbol, b->symbol);
}

enum { PAGE = 4096, PAGE_CLASSES = 4096 };

typedef struct {
  const uint64_t *items;
  size_t count;
  bool has_page[PAGE_CLASSES]; // rules out most functions at once
} Addresses;

static bool holds_any(const Elf64_Sym *symbol, const Addresses *addresses) {
  uint64_t start = symbol->st_value, size = symbol->st_size;
  bool may = size > PAGE || addresses->has_page[start / PAGE % PAGE_CLASSES] ||
             addresses->has_page[(start + size) / PAGE % PAGE_CLASSES];
  for (size_t i = 0; may && i < addresses->count; i++)
    if (addresses->items[i] - start < size)
      return true;
  return false;
}

// With no addresses, all of them.
static void list_functions(ElfSymbols *elf, SymbolTable table, const Addresses *addresses) {
  const char *source = "";
  for (size_t i = 0; i < table.count; i++) {
    const Elf64_Sym *symbol = &table.items[i];
    unsigned binding = ELF64_ST_BIND(symbol->st_info);
    // A file's local symbols follow its name.
    if (ELF64_ST_TYPE(symbol->st_info) == STT_FILE && !addresses) {
      source = name_of(&table, i);
      source = strrchr(source, '/') ? strrchr(source, '/') + 1 : source;
    }
    if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx && symbol->st_size &&
        (!addresses || holds_any(symbol, addresses)))
      LIST_PUSH(elf->functions, (ElfFunction){symbol->st_value, symbol->st_size, name_of(&table, i),
                                              binding == STB_LOCAL && *source ? source : NULL,
                                              binding == STB_WEAK});
  }
  ElfFunction *functions = elf->functions.items;
  if (!functions)
    return;
  qsort(functions, elf->functions.count, sizeof *functions, by_address);
  size_t kept = 1;
  for (size_t i = 1; i < elf->functions.count; i++)
    if (functions[i].address != functions[kept - 1].address)
      functions[kept++] = functions[i];
  elf->functions.count = kept;
}

static void list_imports(ElfSymbols *elf) {
  const Elf64_Shdr *section;
  for (size_t i = 0; (section = section_at(elf, i)); i++) {
    const Elf64_Rela *items =
        section->sh_type == SHT_RELA ? table_at(elf, section->sh_offset, section->sh_size) : NULL;
    SymbolTable table = symbols_in(elf, items ? section_at(elf, section->sh_link) : NULL);
    for (size_t j = 0; items && table.count && j < section->sh_size / sizeof *items; j++) {
      uint64_t type = ELF64_R_TYPE(items[j].r_info);
      if (type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT)
        map_slot(&elf->imports, items[j].r_offset)->pointer =
            (void *)name_of(&table, ELF64_R_SYM(items[j].r_info));
    }
  }
}

// Returns why not, or null.
static const char *map_file(ElfSymbols *elf, const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return strerror(errno);
  struct stat status;
  void *bytes = fstat(file, &status) || (size_t)status.st_size < sizeof(Elf64_Ehdr)
                    ? MAP_FAILED
                    : mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (bytes != MAP_FAILED)
    *elf = (ElfSymbols){.bytes = bytes, .size = (size_t)status.st_size};
  const Elf64_Ehdr *header = header_of(elf);
  return !header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
                 header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != EM_X86_64
             ? "not an x86-64 ELF file"
             : NULL;
}

bool elf_symbols_open_unstripped(ElfSymbols *elf, const char *path, Text *error) {
  *elf = (ElfSymbols){0};
  const char *obstacle = map_file(elf, path);
  const Elf64_Shdr *all = obstacle ? NULL : find_section(elf, SHT_SYMTAB);
  if (!all) {
    text_printf(error, "%s: %s", path, obstacle ? obstacle : "it is stripped");
    return false;
  }
  list_functions(elf, symbols_in(elf, all), NULL);
  list_imports(elf);
  return true;
}

bool elf_symbols_open_around(ElfSymbols *elf, const char *path, const uint64_t *addresses,
                             size_t count) {
  *elf = (ElfSymbols){0};
  if (map_file(elf, path))
    return false;
  Addresses wanted = {.items = addresses, .count = count};
  for (size_t i = 0; i < count; i++)
    wanted.has_page[addresses[i] / PAGE % PAGE_CLASSES] = true;
  const Elf64_Shdr *all = find_section(elf, SHT_SYMTAB);
  list_functions(elf, symbols_in(elf, all ? all : find_section(elf, SHT_DYNSYM)), &wanted);
  return true;
}

void elf_symbols_close(ElfSymbols *elf) {
  if (elf->bytes)
    munmap((void *)elf->bytes, elf->size);
  LIST_FREE(elf->functions);
  map_free(&elf->imports);
  *elf = (ElfSymbols){0};
}

static int against_function(const void *key, const void *item) {
  uint64_t address = *(const uint64_t *)key;
  const ElfFunction *function = item;
  return address < function->address ? -1 : address - function->address >= function->size;
}

const ElfFunction *elf_symbols_function_at(const ElfSymbols *elf, uint64_t address) {
  return elf->functions.count ? bsearch(&address, elf->functions.items, elf->functions.count,
                                        sizeof(ElfFunction), against_function)
                              : NULL;
}

const uint8_t *elf_symbols_bytes_at(const ElfSymbols *elf, uint64_t address, uint64_t size) {
  const Elf64_Ehdr *header = header_of(elf);
  const Elf64_Phdr *segments = table_at(elf, header->e_phoff, header->e_phnum * sizeof *segments);
  for (size_t i = 0; segments && i < header->e_phnum; i++) {
    const Elf64_Phdr *segment = &segments[i];
    uint64_t within = address - segment->p_vaddr;
    if (segment->p_type == PT_LOAD && within <= segment->p_filesz &&
        size <= segment->p_filesz - within && segment->p_offset <= elf->size &&
        segment->p_filesz <= elf->size - segment->p_offset)
      return elf->bytes + segment->p_offset + within;
  }
  return NULL;
}

const char *elf_symbols_import_at(const ElfSymbols *elf, uint64_t address) {
  // A stub jumps through its slot, perhaps after an endbr64 and a prefix.
  enum { LONGEST_STUB = 11, JUMP_SIZE = 6 };
  const MapValue *slot = map_find(&elf->imports, address);
  const uint8_t *stub = slot ? NULL : elf_symbols_bytes_at(elf, address, LONGEST_STUB);
  const uint8_t *jump = stub ? memmem(stub, LONGEST_STUB - sizeof(int32_t), "\xff\x25", 2) : NULL;
  if (jump) {
    int32_t distance;
    memcpy(&distance, jump + 2, sizeof distance);
    slot = map_find(&elf->imports, address + (uint64_t)(jump - stub + JUMP_SIZE + distance));
  }
  return slot ? slot->pointer : NULL;
}
