#include "harness/coverage/object_file.h"

#include <ar.h>
#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
  char *data; // followed by a NUL, so that every string in it ends
  size_t size;
} Bytes;

static Bytes read_bytes(FILE *stream, size_t size, Arena *arena) {
  char *data = arena_alloc(arena, size + 1);
  return fread(data, 1, size, stream) == size ? (Bytes){data, size} : (Bytes){0};
}

// GNU's format: a name ends with a slash, and "/N" is the name at N in the member "//".
static bool is_named(const struct ar_hdr *header, Bytes long_names, const char *member) {
  const char *name = header->ar_name;
  size_t room = sizeof header->ar_name, length = strlen(member);
  if (name[0] == '/' && name[1] >= '0' && name[1] <= '9') {
    size_t at = strtoul(name + 1, NULL, 10);
    if (at >= long_names.size)
      return false;
    name = long_names.data + at;
    room = long_names.size - at;
  }
  return length < room && !memcmp(name, member, length) && name[length] == '/';
}

static Bytes read_member(FILE *stream, const char *member, Arena *arena) {
  char magic[SARMAG];
  struct stat status;
  if (fstat(fileno(stream), &status) || !fread(magic, SARMAG, 1, stream) ||
      memcmp(magic, ARMAG, SARMAG) != 0)
    return (Bytes){0};
  Bytes long_names = {0};
  struct ar_hdr header;
  while (fread(&header, sizeof header, 1, stream) && !memcmp(header.ar_fmag, ARFMAG, 2)) {
    long size = strtol(header.ar_size, NULL, 10), start = ftell(stream);
    if (size < 0 || size > status.st_size)
      break;
    if (is_named(&header, long_names, member))
      return read_bytes(stream, (size_t)size, arena);
    if (!memcmp(header.ar_name, "//", 2))
      long_names = read_bytes(stream, (size_t)size, arena);
    if (fseek(stream, start + size + (size & 1), SEEK_SET))
      break;
  }
  return (Bytes){0};
}

typedef struct {
  const Elf64_Rela *items;
  size_t count;
} Relocations;

typedef struct {
  Bytes bytes;
  Arena *arena;
  const Elf64_Shdr *sections;
  size_t section_count;
  const Elf64_Sym *symbols;
  size_t symbol_count;
  const Elf64_Shdr *symbol_names, *section_names;
  // By section.
  Relocations *relocations;
  const Elf64_Sym **function_symbols;
  ObjectFunction **functions;
} Elf;

static bool holds(Bytes bytes, uint64_t offset, uint64_t size) {
  return offset <= bytes.size && size <= bytes.size - offset;
}

static const char *string_at(const Elf *elf, const Elf64_Shdr *table, uint32_t at) {
  return table->sh_type == SHT_STRTAB && at < table->sh_size
             ? elf->bytes.data + table->sh_offset + at
             : "";
}

static bool index_section(Elf *elf, const Elf64_Shdr *section) {
  if (section->sh_type == SHT_NOBITS)
    return true;
  if (!holds(elf->bytes, section->sh_offset, section->sh_size))
    return false;
  if (section->sh_type != SHT_SYMTAB && section->sh_type != SHT_RELA)
    return true;
  const void *contents = elf->bytes.data + section->sh_offset;
  size_t other = section->sh_type == SHT_RELA ? section->sh_info : section->sh_link;
  if (section->sh_offset % 8 || other >= elf->section_count)
    return false;
  if (section->sh_type == SHT_RELA) {
    elf->relocations[other] = (Relocations){contents, section->sh_size / sizeof(Elf64_Rela)};
    return true;
  }
  elf->symbols = contents;
  elf->symbol_count = section->sh_size / sizeof(Elf64_Sym);
  elf->symbol_names = &elf->sections[other];
  return true;
}

static bool index_sections(Elf *elf) {
  const Elf64_Ehdr *header = (const void *)elf->bytes.data;
  if (elf->bytes.size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
      header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != EM_X86_64 ||
      header->e_shoff % 8 || header->e_shstrndx >= header->e_shnum ||
      !holds(elf->bytes, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)))
    return false;
  elf->sections = (const void *)(elf->bytes.data + header->e_shoff);
  elf->section_count = header->e_shnum;
  elf->section_names = &elf->sections[header->e_shstrndx];
  elf->relocations = ARENA_NEW(elf->arena, Relocations, elf->section_count);
  elf->function_symbols = ARENA_NEW(elf->arena, const Elf64_Sym *, elf->section_count);
  elf->functions = ARENA_NEW(elf->arena, ObjectFunction *, elf->section_count);
  for (size_t i = 0; i < elf->section_count; i++)
    if (!index_section(elf, &elf->sections[i]))
      return false;
  return elf->symbols != NULL;
}

// The null symbol when the relocation's own is out of range.
static const Elf64_Sym *symbol_of(const Elf *elf, const Elf64_Rela *relocation) {
  size_t index = ELF64_R_SYM(relocation->r_info);
  return &elf->symbols[index < elf->symbol_count ? index : 0];
}

static size_t section_of(const Elf *elf, const Elf64_Sym *symbol) {
  return symbol->st_shndx < elf->section_count ? symbol->st_shndx : SHN_UNDEF;
}

static void list_functions(Elf *elf, ObjectFile *file) {
  for (size_t i = 0; i < elf->symbol_count; i++) {
    const Elf64_Sym *symbol = &elf->symbols[i];
    size_t at = section_of(elf, symbol);
    if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && elf->sections[at].sh_type == SHT_PROGBITS &&
        symbol->st_size && symbol->st_size == elf->sections[at].sh_size)
      elf->function_symbols[at] = symbol;
  }
  *file = (ObjectFile){.functions = ARENA_NEW(elf->arena, ObjectFunction, elf->section_count)};
  for (size_t i = 0; i < elf->section_count; i++) {
    const Elf64_Sym *symbol = elf->function_symbols[i];
    if (!symbol)
      continue;
    const char *section = string_at(elf, elf->section_names, elf->sections[i].sh_name);
    elf->functions[i] = &file->functions[file->count++];
    *elf->functions[i] = (ObjectFunction){
        .symbol = string_at(elf, elf->symbol_names, symbol->st_name),
        .bytes = (const uint8_t *)elf->bytes.data + elf->sections[i].sh_offset,
        .size = symbol->st_size,
        .weak = ELF64_ST_BIND(symbol->st_info) == STB_WEAK,
        .apart = string_starts_with(section, ".text.unlikely") ||
                 string_starts_with(section, ".text.startup"),
    };
  }
}

static Reference reference_of(const Elf *elf, const Elf64_Rela *relocation) {
  const Elf64_Sym *symbol = symbol_of(elf, relocation);
  ObjectFunction *function = elf->functions[section_of(elf, symbol)];
  Reference reference = {
      .offset = (uint32_t)relocation->r_offset,
      .after = 4,
      .symbol = function ? function->symbol : string_at(elf, elf->symbol_names, symbol->st_name),
      .function = function,
  };
  switch (ELF64_R_TYPE(relocation->r_info)) {
  case R_X86_64_64: reference.after = 8; break;
  case R_X86_64_GOTPCRELX: reference.before = 2; break;
  case R_X86_64_REX_GOTPCRELX:
  case R_X86_64_GOTTPOFF: reference.before = 3; break;
  case R_X86_64_TLSGD:
  case R_X86_64_TLSLD:
    reference.before = 4;
    reference.after = 12;
    break;
  default: break;
  }
  return reference;
}

static int by_offset(const void *left, const void *right) {
  uint32_t first = ((const Reference *)left)->offset, second = ((const Reference *)right)->offset;
  return (first > second) - (first < second);
}

static void read_references(const Elf *elf, size_t section, ObjectFunction *function) {
  Relocations relocations = elf->relocations[section];
  function->references = ARENA_NEW(elf->arena, Reference, relocations.count + 1);
  for (size_t i = 0; i < relocations.count; i++)
    if (relocations.items[i].r_offset + 4 <= function->size)
      function->references[function->reference_count++] = reference_of(elf, &relocations.items[i]);
  qsort(function->references, function->reference_count, sizeof(Reference), by_offset);
}

// The nearest place at or before the entry whose address the code takes.
static uint64_t table_start(const Elf *elf, size_t code, size_t table, uint64_t entry) {
  uint64_t start = 0;
  for (size_t i = 0; i < elf->relocations[code].count; i++) {
    const Elf64_Rela *use = &elf->relocations[code].items[i];
    const Elf64_Sym *symbol = symbol_of(elf, use);
    uint64_t place = symbol->st_value + (uint64_t)use->r_addend + 4;
    if (section_of(elf, symbol) == table && place <= entry && place > start)
      start = place;
  }
  return start;
}

// An entry of a jump table holds its target's distance from the start of the table.
static void read_jump_tables(const Elf *elf, size_t table) {
  Relocations entries = elf->relocations[table];
  for (size_t i = 0; i < entries.count; i++) {
    const Elf64_Rela *entry = &entries.items[i];
    const Elf64_Sym *symbol = symbol_of(elf, entry);
    size_t code = section_of(elf, symbol);
    ObjectFunction *function = elf->functions[code];
    if (!function || ELF64_R_TYPE(entry->r_info) != R_X86_64_PC32)
      continue;
    if (!function->switch_targets)
      function->switch_targets = ARENA_NEW(elf->arena, uint32_t, function->size);
    uint64_t target = symbol->st_value + (uint64_t)entry->r_addend - entry->r_offset +
                      table_start(elf, code, table, entry->r_offset);
    bool known = false;
    for (size_t j = 0; j < function->switch_target_count; j++)
      known |= function->switch_targets[j] == target;
    if (!known && target < function->size)
      function->switch_targets[function->switch_target_count++] = (uint32_t)target;
  }
}

static bool read_functions(Bytes bytes, Arena *arena, ObjectFile *file) {
  Elf elf = {.bytes = bytes, .arena = arena};
  if (!index_sections(&elf))
    return false;
  list_functions(&elf, file);
  for (size_t i = 0; i < elf.section_count; i++) {
    if (elf.functions[i])
      read_references(&elf, i, elf.functions[i]);
    else if (string_starts_with(string_at(&elf, elf.section_names, elf.sections[i].sh_name),
                                ".rodata"))
      read_jump_tables(&elf, i);
  }
  return file->count > 0;
}

bool object_file_read(const char *archive, const char *member, Arena *arena, ObjectFile *file,
                      Text *error) {
  FILE *stream = fopen(archive, "rbe");
  if (!stream) {
    text_printf(error, "%s: %s", archive, strerror(errno));
    return false;
  }
  Bytes bytes = read_member(stream, member, arena);
  fclose(stream);
  if (bytes.data && read_functions(bytes, arena, file))
    return true;
  text_printf(error,
              bytes.data ? "%s: %s is not x86-64 code with a section for each function"
                         : "%s: not an archive that holds %s",
              archive, member);
  return false;
}
