#include "support/installation.h"

#include "support/fatal.h"
#include "support/list.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Where data may be, relative to the program. A place counts only if it holds its landmark, so that
// a user's own folder named "corpus" is never taken for ours.
static const struct {
  const char *folder, *landmark;
} data_places[] = {
    {"..", "support/installation.h"},     // from build/
    {"../..", "support/installation.h"},  // from build/asan/
    {"source", "support/installation.h"}, // a link, in a build folder outside the source tree
    {"../../share/slotsmith", "."},       // from libexec/slotsmith/
};

const char *installation_program_file(Arena *arena, const char *name) {
  char *program = realpath("/proc/self/exe", NULL);
  if (!program)
    die_bad_input("cannot find the running program: %s", strerror(errno));
  const char *path =
      arena_printf(arena, "%.*s/%s", (int)(strrchr(program, '/') - program), program, name);
  free(program);
  return path;
}

const char *installation_data_file(Arena *arena, const char *name) {
  for (size_t i = 0; i < COUNT_OF(data_places); i++) {
    const char *folder = installation_program_file(arena, data_places[i].folder);
    if (access(arena_printf(arena, "%s/%s", folder, data_places[i].landmark), F_OK) != 0)
      continue;
    char *real = realpath(arena_printf(arena, "%s/%s", folder, name), NULL);
    const char *path = real ? arena_printf(arena, "%s", real) : NULL;
    free(real);
    return path;
  }
  return NULL;
}
