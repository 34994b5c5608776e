#include "harness/coverage/loaded_code.h"

#include <llvm-c/Disassembler.h>
#include <string.h>

typedef struct {
  const ElfSymbols *elf;
  LLVMDisasmContextRef disassembler;
  Arena *arena;
  Map by_address, by_name; // the file's functions
} Reader;

// A linker keeps a file's functions together, but only the local ones name it. So those between
// its own and the next file's are taken for its own too.
static bool *find_members(const ElfSymbols *elf, const char *source) {
  size_t count = elf->functions.count;
  bool *is_member = xcalloc(count + 1, sizeof *is_member);
  for (int backwards = 0; backwards < 2; backwards++) {
    bool is_inside = false;
    for (size_t step = 0; step < count; step++) {
      size_t i = backwards ? count - 1 - step : step;
      const char *own = elf->functions.items[i].source;
      is_inside = own ? string_equal(own, source) : is_inside;
      is_member[i] |= is_inside;
    }
  }
  return is_member;
}

static uint64_t name_key(const char *symbol) {
  return hash_bytes(symbol, strlen(symbol));
}

// With no symbol when the address is not that of a function.
static Reference reference_to(const Reader *reader, uint64_t target, size_t offset) {
  const ElfFunction *callee = elf_symbols_function_at(reader->elf, target);
  const char *symbol = callee ? callee->symbol : elf_symbols_import_at(reader->elf, target);
  const MapValue *member = callee   ? map_find(&reader->by_address, callee->address)
                           : symbol ? map_find(&reader->by_name, name_key(symbol))
                                    : NULL;
  return (Reference){
      .offset = (uint32_t)offset, .symbol = symbol, .function = member ? member->pointer : NULL};
}

typedef LIST(uint64_t) Addresses;

// An entry is its target's distance from the table, and a table ends where the next one starts.
static void read_jump_tables(const Reader *reader, const Addresses *tables,
                             ObjectFunction *function) {
  LIST(uint32_t) targets = {0};
  for (size_t i = 0; i < tables->count; i++) {
    uint64_t start = tables->items[i], end = UINT64_MAX;
    for (size_t j = 0; j < tables->count; j++)
      end = tables->items[j] > start && tables->items[j] < end ? tables->items[j] : end;
    const uint8_t *entry;
    int32_t distance;
    for (uint64_t at = start;
         at < end && (entry = elf_symbols_bytes_at(reader->elf, at, sizeof distance));
         at += sizeof distance) {
      memcpy(&distance, entry, sizeof distance);
      uint64_t target = start + (uint64_t)(int64_t)distance - function->address;
      if (target >= function->size)
        break;
      LIST_PUSH(targets, (uint32_t)target);
    }
  }
  if (targets.count)
    function->switch_targets =
        arena_copy(reader->arena, targets.items, targets.count * sizeof *targets.items);
  function->switch_target_count = targets.count;
  LIST_FREE(targets);
}

// Calls, long jumps and the taking of an address all end with a distance of four bytes.
static void read_references(const Reader *reader, ObjectFunction *function) {
  LIST(Reference) references = {0};
  Addresses tables = {0};
  char text[128];
  int32_t distance;
  for (size_t end = 0, size;
       (size = LLVMDisasmInstruction(reader->disassembler, (uint8_t *)function->bytes + end,
                                     function->size - end, end, text, sizeof text));) {
    end += size;
    bool branches = strstr(text, "\tj") || strstr(text, "\tcall"),
         is_relative = strstr(text, "(%rip)");
    if (size <= sizeof distance || !(is_relative || (branches && !strchr(text, '*'))))
      continue;
    memcpy(&distance, function->bytes + end - sizeof distance, sizeof distance);
    uint64_t target = function->address + end + (uint64_t)(int64_t)distance;
    if (strstr(text, "\tj") && target - function->address < function->size)
      continue;
    Reference reference = reference_to(reader, target, end - sizeof distance);
    if (reference.symbol)
      LIST_PUSH(references, reference);
    else if (strstr(text, "\tlea"))
      LIST_PUSH(tables, target);
  }
  if (references.count)
    function->references =
        arena_copy(reader->arena, references.items, references.count * sizeof(Reference));
  function->reference_count = references.count;
  read_jump_tables(reader, &tables, function);
  LIST_FREE(references);
  LIST_FREE(tables);
}

ObjectFile loaded_code_read(const ElfSymbols *elf, const char *source,
                            LLVMDisasmContextRef disassembler, Arena *arena) {
  bool *is_member = find_members(elf, source);
  size_t count = 0;
  for (size_t i = 0; i < elf->functions.count; i++)
    count += is_member[i];
  ObjectFile file = {.functions = ARENA_NEW(arena, ObjectFunction, count)};
  Reader reader = {.elf = elf, .disassembler = disassembler, .arena = arena};
  for (size_t i = 0; i < elf->functions.count; i++) {
    const ElfFunction *found = &elf->functions.items[i];
    const uint8_t *bytes =
        is_member[i] ? elf_symbols_bytes_at(elf, found->address, found->size) : NULL;
    if (!bytes)
      continue;
    ObjectFunction *function = &file.functions[file.count++];
    *function = (ObjectFunction){.symbol = found->symbol,
                                 .bytes = bytes,
                                 .loaded = bytes,
                                 .size = found->size,
                                 .address = found->address,
                                 .weak = found->weak,
                                 .apart = strstr(found->symbol, ".cold") ||
                                          string_starts_with(found->symbol, "_GLOBAL__")};
    map_slot(&reader.by_address, found->address)->pointer = function;
    map_slot(&reader.by_name, name_key(found->symbol))->pointer = function;
  }
  for (size_t i = 0; i < file.count; i++)
    read_references(&reader, &file.functions[i]);
  map_free(&reader.by_address);
  map_free(&reader.by_name);
  free(is_member);
  return file;
}
