#include "harness/coverage/pass_code.h"

#include "harness/coverage/locate.h"
#include "passes/table.h"
#include "support/map.h"
#include "support/shim_fir.h"

#include <llvm-c/Disassembler.h>
#include <string.h>

static bool is_root(const PassSource *source, const ObjectFunction *function) {
  if (function->weak || function->apart)
    return false;
  // Registration is over before any pass runs.
  if (!source->roots[0])
    return !strstr(function->symbol, "ExternalModels");
  for (size_t i = 0; i < COUNT_OF(source->roots) && source->roots[i]; i++)
    if (strstr(function->symbol, source->roots[i]))
      return true;
  return false;
}

static void want(ObjectFunction *function) {
  if (!function || function->wanted)
    return;
  function->wanted = true;
  for (size_t i = 0; i < function->reference_count; i++)
    want(function->references[i].function);
}

typedef struct {
  PassCode *code;
  const char *folder;
  LLVMDisasmContextRef disassembler;
  Map taken; // the addresses of the functions so far: files share their templates
} Search;

static void add_function(Search *search, const char *group, const ObjectFunction *function) {
  PassCode *code = search->code;
  // A template that is not found was linked to a copy that another compiler made.
  if (function->loaded ? map_slot(&search->taken, pointer_key(function->loaded))->number++
                       : function->weak)
    return;
  const char *name = basic_blocks_name(function->symbol, &code->arena);
  CodeBlocks blocks = function->loaded
                          ? basic_blocks_find(search->disassembler, function, &code->arena)
                          : (CodeBlocks){0};
  if (!blocks.count) {
    LIST_PUSH(code->omissions, arena_printf(&code->arena, "%s: %s %s", group, name,
                                            function->loaded ? "cannot be disassembled"
                                                             : "is not in the loaded code"));
    return;
  }
  LIST_PUSH(code->functions, (CodeFunction){group, name, code->blocks.count, blocks.count});
  for (size_t i = 0; i < blocks.count; i++)
    LIST_PUSH(code->blocks, blocks.items[i]);
}

static bool read_source(const Search *search, const PassSource *source, Arena *scratch,
                        ObjectFile *file, Text *error) {
  const char *archive = arena_printf(scratch, "%s/lib%s.a", search->folder, source->library);
  const char *member = arena_printf(scratch, "%s.cpp.o", source->file);
  if (!object_file_read(archive, member, scratch, file, error))
    return false;
  for (size_t i = 0; i < file->count; i++)
    if (is_root(source, &file->functions[i]))
      want(&file->functions[i]);
  if (locate_functions(file))
    return true;
  text_printf(error, "%s: the code of %s is not the code that is loaded", archive, member);
  return false;
}

static void add_source(Search *search, const char *group, const PassSource *source) {
  PassCode *code = search->code;
  Arena scratch = {0};
  Text error = {0};
  ObjectFile file;
  if (read_source(search, source, &scratch, &file, &error)) {
    for (size_t i = 0; i < file.count; i++)
      if (file.functions[i].wanted)
        add_function(search, group, &file.functions[i]);
  } else {
    LIST_PUSH(code->omissions, arena_printf(&code->arena, "%s: %s", group, error.data));
  }
  text_free(&error);
  arena_free(&scratch);
}

bool pass_code_find(PassCode *code, const char *archive_folder, Text *why_not) {
  *code = (PassCode){0};
  Search search = {
      .code = code, .folder = archive_folder, .disassembler = basic_blocks_disassembler()};
  if (!search.disassembler) {
    text_puts(why_not, "block coverage needs x86-64 Linux");
    return false;
  }
  for (const PassRow *row = pass_table; row->name; row++)
    for (const PassSource *source = row->code; source && source->file; source++)
      if (!string_starts_with(source->library, "FIR") || shim_fir_available())
        add_source(&search, source->group ? source->group : row->name, source);
  LLVMDisasmDispose(search.disassembler);
  map_free(&search.taken);
  if (!code->blocks.count)
    text_printf(why_not, "block coverage needs the static archives of the MLIR in use (%s)",
                code->omissions.count ? code->omissions.items[0] : archive_folder);
  return code->blocks.count > 0;
}

void pass_code_free(PassCode *code) {
  LIST_FREE(code->functions);
  LIST_FREE(code->blocks);
  LIST_FREE(code->omissions);
  arena_free(&code->arena);
}
