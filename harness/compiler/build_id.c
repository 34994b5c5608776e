#include "harness/compiler/build_id.h"

#include "support/hash.h"

#include <inttypes.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>

static uint64_t hash_file(uint64_t hash, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0)
    return hash;
  return hash_combine(hash_combine(hash, (uint64_t)status.st_size), (uint64_t)status.st_mtime);
}

static int hash_library(struct dl_phdr_info *library, size_t size, void *state) {
  (void)size;
  uint64_t *hash = state;
  static const char *const compiler_parts[] = {"MLIR", "LLVM", "FIR"};
  for (size_t i = 0; i < COUNT_OF(compiler_parts); i++)
    if (strstr(library->dlpi_name, compiler_parts[i]))
      *hash = hash_file(*hash, library->dlpi_name);
  return 0;
}

const char *build_id_of(const Compiler *compiler, Arena *arena) {
  uint64_t hash = hash_file(0, "/proc/self/exe");
  dl_iterate_phdr(hash_library, &hash);
  const OptTool *tool = compiler->tool;
  if (tool)
    hash = hash_file(hash, tool->file);
  for (size_t i = 0; tool && i < tool->argument_count; i++) { // such as --load-pass-plugin=FILE
    const char *value = strchr(tool->arguments[i], '=');
    hash = hash_file(hash, value ? value + 1 : tool->arguments[i]);
  }
  return arena_printf(arena, "%s %016" PRIx64, compiler_version(compiler), hash);
}
