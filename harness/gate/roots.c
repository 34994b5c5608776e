#include "harness/gate/roots.h"

#include "support/files.h"

#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static const char *folder_of(Arena *arena, const char *path) {
  return dirname(arena_strdup(arena, path));
}

static const char *real_path(Arena *arena, const char *path) {
  char real[PATH_MAX];
  return realpath(path, real) ? arena_strdup(arena, real) : path;
}

// What follows the folder in the path; null when that lies elsewhere.
static const char *below(const char *folder, const char *path) {
  size_t length = strlen(folder);
  if (string_equal(folder, "."))
    return path;
  return string_starts_with(path, folder) && strchr("/", path[length]) ? path + length : NULL;
}

const Root *roots_name(Arena *arena, const Paths *given, const char *baseline_path) {
  Root *roots = ARENA_NEW(arena, Root, given->count);
  for (size_t i = 0; i < given->count; i++) {
    const char *path = given->items[i];
    const char *rest =
        *path == '/' && baseline_path
            ? below(real_path(arena, folder_of(arena, baseline_path)), real_path(arena, path))
            : NULL;
    roots[i] = (Root){path, path_tidy(arena, rest ? arena_printf(arena, "./%s", rest) : path)};
  }
  return roots;
}

const Root *roots_find(Arena *arena, const Paths *recorded, const char *baseline_path) {
  Root *roots = ARENA_NEW(arena, Root, recorded->count);
  for (size_t i = 0; i < recorded->count; i++) {
    const char *name = recorded->items[i];
    const char *beside = arena_printf(arena, "%s/%s", folder_of(arena, baseline_path), name);
    bool is_beside = access(name, F_OK) != 0 && access(beside, F_OK) == 0;
    roots[i] = (Root){is_beside ? beside : name, name};
  }
  return roots;
}

// Whether the path has one of the files that the baseline lists under the name, if it lists any.
static bool has_recorded_file(Arena *arena, const char *path, const char *name,
                              const GateResults *baseline) {
  bool lists_any = false;
  for (size_t i = 0; i < baseline->files.count + baseline->failures.count; i++) {
    const char *file = i < baseline->files.count
                           ? baseline->files.items[i].name
                           : baseline->failures.items[i - baseline->files.count].name;
    const char *rest = file ? below(name, file) : NULL, *end = rest ? strstr(rest, ".mlir") : NULL;
    if (end &&
        access(arena_printf(arena, "%s/%.*s.mlir", path, (int)(end - rest), rest), F_OK) == 0)
      return true;
    lists_any |= end != NULL;
  }
  return !lists_any && !path_is_mlir(name) && !path_is_mlir(path);
}

static const char *last_part(const char *path) {
  return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

typedef enum { BY_PLACE, BY_LAST_PART, BY_FILES, LIKENESS_COUNT } Likeness;

static bool stands_for(Arena *arena, const char *path, const char *name, Likeness likeness,
                       const GateResults *baseline) {
  if (likeness == BY_PLACE)
    return file_is_same(path, name);
  if (likeness == BY_LAST_PART)
    return string_equal(last_part(path_tidy(arena, path)), last_part(name));
  return has_recorded_file(arena, path, name, baseline);
}

const Root *roots_pair(Arena *arena, const Paths *given, const Paths *recorded,
                       const GateResults *baseline) {
  size_t count = given->count, paired = 0;
  Root *roots = ARENA_NEW(arena, Root, count);
  bool *is_taken = ARENA_NEW(arena, bool, count);
  for (Likeness likeness = 0; count == recorded->count && likeness < LIKENESS_COUNT; likeness++)
    for (size_t i = 0; i < count; i++)
      for (size_t j = 0; j < count && !roots[i].path; j++)
        if (!is_taken[j] &&
            stands_for(arena, given->items[j], recorded->items[i], likeness, baseline)) {
          roots[i] = (Root){given->items[j], recorded->items[i]};
          is_taken[j] = true;
          paired++;
        }
  return paired == count ? roots : roots_name(arena, given, NULL);
}
