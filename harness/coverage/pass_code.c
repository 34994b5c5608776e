#include "harness/coverage/pass_code.h"

#include "harness/coverage/loaded_code.h"
#include "harness/coverage/locate.h"
#include "passes/table.h"
#include "support/map.h"
#include "support/shim_fir.h"

#include <link.h>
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
  ElfSymbols symbols;
  uintptr_t bias;
} Image;

typedef struct {
  PassCode *code;
  const char *passes;
  const char *folder; // of archives; may be null
  LIST(Image) images; // those that are not stripped
  LLVMDisasmContextRef disassembler;
  const char *later_group; // the last that was found in a file of later versions
  Map taken;               // the addresses of the functions so far: files share their templates
} Search;

// `start` is where the function runs, which need not be where its bytes are read.
static void add_function(Search *search, const char *group, const ObjectFunction *function,
                         uintptr_t start) {
  PassCode *code = search->code;
  // A template that is not found was linked to a copy that another compiler made.
  if (function->loaded ? map_slot(&search->taken, start)->number++ : function->weak)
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
  LIST_PUSH(code->functions, (CodeFunction){group, name, code->blocks.count, blocks.count,
                                            blocks.shape, function->weak});
  for (size_t i = 0; i < blocks.count; i++) {
    uintptr_t address = start + (uintptr_t)(blocks.items[i].code - function->loaded);
    blocks.items[i].code = (const uint8_t *)address; // NOLINT(performance-no-int-to-ptr)
    LIST_PUSH(code->blocks, blocks.items[i]);
  }
}

static bool want_roots(const PassSource *source, ObjectFile *file) {
  bool any = false;
  for (size_t i = 0; i < file->count; i++)
    if (is_root(source, &file->functions[i])) {
      want(&file->functions[i]);
      any = true;
    }
  return any;
}

static bool add_from_images(Search *search, const char *group, const PassSource *source,
                            Arena *scratch) {
  for (const Image *image = search->images.items;
       image < search->images.items + search->images.count; image++) {
    ObjectFile file =
        loaded_code_read(&image->symbols, arena_printf(scratch, "%s.cpp", source->file),
                         search->disassembler, scratch);
    if (!want_roots(source, &file))
      continue;
    for (const ObjectFunction *each = file.functions; each < file.functions + file.count; each++)
      if (each->wanted && !each->apart)
        add_function(search, group, each, image->bias + each->address);
    return true;
  }
  return false;
}

static bool read_source(const Search *search, const PassSource *source, Arena *scratch,
                        ObjectFile *file, Text *error) {
  if (!search->folder) {
    text_printf(error, "no file has symbols for %s.cpp", source->file);
    return false;
  }
  const char *archive = arena_printf(scratch, "%s/lib%s.a", search->folder, source->library);
  const char *member = arena_printf(scratch, "%s.cpp.o", source->file);
  if (!object_file_read(archive, member, scratch, file, error))
    return false;
  want_roots(source, file);
  if (locate_functions(file))
    return true;
  text_printf(error, "%s: the code of %s is not the code that is loaded", archive, member);
  return false;
}

static void add_source(Search *search, const char *group, const PassSource *source) {
  PassCode *code = search->code;
  Arena scratch = {0};
  Text error = {0};
  ObjectFile file = {0};
  if (add_from_images(search, group, source, &scratch))
    search->later_group = source->library ? NULL : group;
  else if (source->library && !(search->later_group && string_equal(search->later_group, group)) &&
           !read_source(search, source, &scratch, &file, &error))
    LIST_PUSH(code->omissions, arena_printf(&code->arena, "%s: %s", group, error.data));
  for (size_t i = 0; !error.length && i < file.count; i++)
    if (file.functions[i].wanted)
      add_function(search, group, &file.functions[i], (uintptr_t)file.functions[i].loaded);
  text_free(&error);
  arena_free(&scratch);
}

static void add_image(Search *search, CodeImage found) {
  Image image = {.bias = found.bias};
  Text error = {0};
  if (elf_symbols_open_unstripped(&image.symbols, found.path, &error))
    LIST_PUSH(search->images, image);
  else
    elf_symbols_close(&image.symbols);
  text_free(&error);
}

static bool is_wanted(const PassRow *row, const char *passes) {
  return row->traits & PASS_ALWAYS_COVERED ||
         (row->code && passes &&
          (string_equal(passes, EVERY_PASS) || string_is_listed(passes, row->name)));
}

static bool finish_search(Search *search, const char *need, Text *why_not) {
  PassCode *code = search->code;
  *code = (PassCode){0};
  search->disassembler = basic_blocks_disassembler();
  for (const PassRow *row = pass_table; row->name && search->disassembler; row++)
    for (const PassSource *source = row->code; is_wanted(row, search->passes) && source->file;
         source++)
      if (!source->library || !string_starts_with(source->library, "FIR") || shim_fir_available())
        add_source(search, source->group ? source->group : row->name, source);
  if (!search->disassembler)
    text_puts(why_not, "block coverage needs x86-64 Linux");
  else if (!code->blocks.count)
    text_printf(why_not, "block coverage needs %s (%s)", need,
                code->omissions.count ? code->omissions.items[0] : "no pass is there");
  if (search->disassembler)
    LLVMDisasmDispose(search->disassembler);
  for (size_t i = 0; i < search->images.count; i++)
    elf_symbols_close(&search->images.items[i].symbols);
  LIST_FREE(search->images);
  map_free(&search->taken);
  return code->blocks.count > 0;
}

// The program itself has no name here.
static int add_shared_object(struct dl_phdr_info *object, size_t size, void *search) {
  (void)size;
  add_image(search, (CodeImage){object->dlpi_name, object->dlpi_addr});
  return 0;
}

bool pass_code_find(PassCode *code, const char *passes, const char *archive_folder, Text *why_not) {
  Search search = {.code = code, .passes = passes, .folder = archive_folder};
  dl_iterate_phdr(add_shared_object, &search);
  return finish_search(&search, "the static archives of the MLIR in use", why_not);
}

bool pass_code_find_in_images(PassCode *code, const char *passes, const CodeImage *images,
                              size_t count, Text *why_not) {
  Search search = {.code = code, .passes = passes};
  for (size_t i = 0; i < count; i++)
    add_image(&search, images[i]);
  return finish_search(&search, "the compiler's symbols", why_not);
}

void pass_code_free(PassCode *code) {
  LIST_FREE(code->functions);
  LIST_FREE(code->blocks);
  LIST_FREE(code->omissions);
  arena_free(&code->arena);
}
