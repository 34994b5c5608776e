#include "harness/worker/load_seeds.h"

#include "generators/mutate_ir/ir_mutator.h"
#include "harness/input/ir_file.h"
#include "harness/input/parse.h"
#include "passes/table.h"
#include "support/folder.h"
#include "support/ir.h"
#include "support/map.h"
#include "support/process.h"

#include <ctype.h>

// How often ops that the linked MLIR lacks become calls. Another compiler may know them.
enum { LINKED_CALL_PERCENT = 90, EXTERNAL_CALL_PERCENT = 50 };

typedef enum { LEFT_FILE, LEFT_PIPELINE, LEFT_SECTION, LEFT_FUNCTION, LEFT_KINDS } LeftOut;

typedef struct {
  IrFile file;
  Strings pipelines; // those that can be run, spelt alike
} SeedFile;

typedef struct {
  MlirContext context;
  const JudgeOptions *options;
  SeedSet *set;
  LIST(SeedFile) files;
  Map spellings;        // hash of a pipeline as written -> as spelt, or null if it cannot be run
  Map groups, known;    // hash of a spelt pipeline -> its group; of that and a seed's text
  size_t file, section; // the next to be parsed
  bool file_has_seed;
  Message found; // in the fork: what the section in hand has
  struct {
    size_t count;
    Text first;
  } left[LEFT_KINDS];
} Loader;

PRINTF_LIKE(3, 4) static void leave_out(Loader *loader, LeftOut kind, const char *format, ...) {
  if (loader->left[kind].count++)
    return;
  Text *first = &loader->left[kind].first;
  va_list args;
  va_start(args, format);
  text_vprintf(first, format, args);
  va_end(args);
  text_truncate(first, strcspn(text_string(first), "\n"));
}

static bool can_run(Loader *loader, const Pipeline *pipeline, const char *spelt, Text *error) {
  const Compiler *compiler = loader->options->compiler;
  const char *refusal = compiler->refusal ? compiler->refusal(compiler, spelt) : NULL;
  if (refusal)
    text_puts(error, refusal);
  else if (strchr(spelt, '%'))
    text_printf(error, "'%s' needs one of lit's substitutions", spelt);
  for (size_t i = 0; i < pipeline->count && !error->length; i++) {
    const PipelineStep *step = &pipeline->steps[i];
    const PassRow *row = pass_row(step->pass);
    if (row->traits & PASS_CHANGES_MEANING || (row->safety && !strstr(step->options, row->safety)))
      text_printf(error, "%s%s need not keep a program's meaning; --pipeline runs it anyway",
                  step->pass, step->options);
  }
  return !error->length;
}

// Null when it cannot be run.
static const char *spell_pipeline(Loader *loader, const char *path, const char *source) {
  uint64_t key = hash_bytes(source, strlen(source));
  if (map_find(&loader->spellings, key))
    return map_find(&loader->spellings, key)->pointer;
  Arena *arena = &loader->set->arena;
  Pipeline pipeline;
  Text error = {0};
  const char *spelt = NULL;
  if (pipeline_parse(loader->options->compiler, loader->context, arena, source, &pipeline, &error))
    spelt = pipeline_spell(&pipeline, arena);
  if (!spelt || !can_run(loader, &pipeline, spelt, &error)) {
    leave_out(loader, LEFT_PIPELINE, "%s: %s", path, text_string(&error));
    spelt = NULL;
  }
  text_free(&error);
  return map_slot(&loader->spellings, key)->pointer = (void *)spelt;
}

static void add_file(Loader *loader, const char *path, bool was_named, const char *pipeline) {
  SeedFile entry = {0};
  Text error = {0};
  if (!ir_file_read(&entry.file, path, &error) && was_named)
    die_bad_input("%s", text_string(&error));
  if (error.length || (!pipeline && !ir_file_require_pipeline(&entry.file, &error)))
    leave_out(loader, LEFT_FILE, "%s", text_string(&error));
  size_t count = error.length ? 0 : pipeline ? 1 : entry.file.pipelines.count;
  for (size_t i = 0; i < count; i++) {
    const char *spelt =
        pipeline ? pipeline : spell_pipeline(loader, path, entry.file.pipelines.items[i]);
    if (spelt)
      LIST_PUSH(entry.pipelines, spelt);
  }
  if (entry.pipelines.count)
    LIST_PUSH(loader->files, entry);
  else
    ir_file_free(&entry.file);
  text_free(&error);
}

static void add_path(Loader *loader, const char *path, const char *pipeline) {
  Paths found = {0};
  if (!folder_list(&loader->set->arena, path, &found))
    die_bad_input("--from needs all of its files");
  for (size_t i = 0; i < found.count; i++) {
    bool was_named = string_equal(found.items[i], path);
    const char *extension = strrchr(found.items[i], '.');
    if (was_named || path_is_mlir(found.items[i]) || (extension && string_equal(extension, ".fir")))
      add_file(loader, found.items[i], was_named, pipeline);
  }
  LIST_FREE(found);
}

static void next_section(Loader *loader) {
  if (++loader->section < loader->files.items[loader->file].file.sections.count)
    return;
  loader->set->files += loader->file_has_seed;
  loader->file_has_seed = false;
  loader->section = 0;
  loader->file++;
}

// It goes into a comment and a line of the console, whatever the names hold.
static void put_seed(void *listener, MlirOperation function, const char *seed) {
  Loader *loader = listener;
  const IrFile *file = &loader->files.items[loader->file].file;
  unsigned line = ir_location_line(mlirOperationGetLocation(function));
  Text origin = {0};
  text_printf(&origin, "%s:%u @%s", file->path,
              line ? line : file->sections.items[loader->section].line, ir_symbol_name(function));
  for (char *letter = origin.data; *letter; letter++)
    *letter = (char)(iscntrl((unsigned char)*letter) ? '?' : *letter);
  message_put_text(&loader->found, &origin);
  message_put_string(&loader->found, seed);
  text_free(&origin);
}

// Sends a message for each section: an error or nothing, then origins and seeds up to an empty one.
static void parse_sections(int socket, void *argument) {
  Loader *loader = argument;
  Text source = {0}, error = {0};
  for (; loader->file < loader->files.count; next_section(loader)) {
    const IrFile *file = &loader->files.items[loader->file].file;
    text_clear(&error);
    message_clear(&loader->found);
    ir_file_section(file, loader->section, &source);
    MlirModule module = file->sections.items[loader->section].expects_error
                            ? (MlirModule){0}
                            : compiler_parse(loader->options->compiler, loader->context, file->path,
                                             &source, &error);
    message_put_text(&loader->found, &error);
    if (!mlirModuleIsNull(module)) {
      ir_mutator_find_seeds(mlirModuleGetOperation(module), put_seed, loader);
      mlirModuleDestroy(module);
    }
    message_put_string(&loader->found, "");
    message_send(&loader->found, socket);
  }
  text_free(&source);
  text_free(&error);
  message_free(&loader->found);
}

static void add_seed(Loader *loader, const char *origin, const char *text) {
  SeedSet *set = loader->set;
  const Strings *pipelines = &loader->files.items[loader->file].pipelines;
  bool is_new = false;
  for (size_t i = 0; i < pipelines->count; i++) {
    const char *pipeline = pipelines->items[i];
    uint64_t key = hash_bytes(pipeline, strlen(pipeline));
    if (map_slot(&loader->known, hash_combine(key, hash_bytes(text, strlen(text))))->number++)
      continue;
    if (!map_find(&loader->groups, key)) {
      map_slot(&loader->groups, key)->number = set->groups.count;
      LIST_PUSH(set->groups, (SeedGroup){.pipeline = pipeline});
    }
    SeedGroup *group = &set->groups.items[map_slot(&loader->groups, key)->number];
    LIST_PUSH(group->seeds, set->texts.count);
    is_new = true;
  }
  if (!is_new)
    return;
  LIST_PUSH(set->texts, arena_strdup(&set->arena, text));
  LIST_PUSH(set->origins, arena_strdup(&set->arena, origin));
  loader->file_has_seed = true;
}

static void accept_section(Loader *loader, Message *message) {
  const char *error = message_get_string(message, NULL);
  if (*error)
    leave_out(loader, LEFT_SECTION, "%s", error);
  for (const char *origin; *(origin = message_get_string(message, NULL));) {
    const char *text = message_get_string(message, NULL);
    if (*text)
      add_seed(loader, origin, text);
    else
      leave_out(loader, LEFT_FUNCTION, "%s: taken alone, it is invalid or has over %d ops", origin,
                SEED_OPS_LIMIT);
  }
}

static void parse_files(Loader *loader) {
  Process parser = {0};
  Message message = {0};
  for (; loader->file < loader->files.count; next_section(loader)) {
    const IrFile *file = &loader->files.items[loader->file].file;
    if (!parser.pid)
      process_start(&parser, parse_sections, loader);
    if (message_receive(&message, parser.socket)) {
      accept_section(loader, &message);
      continue;
    }
    process_kill(&parser);
    leave_out(loader, LEFT_SECTION, "%s:%u: MLIR dies on reading this", file->path,
              file->sections.items[loader->section].line);
  }
  process_kill(&parser);
  message_free(&message);
}

static void finish(Loader *loader) {
  static const char *const names[] = {"file", "pipeline", "section", "function"};
  for (size_t kind = 0; kind < LEFT_KINDS; kind++) {
    size_t count = loader->left[kind].count;
    if (count)
      notice("leaving out %zu %s%s %s", count, names[kind], count > 1 ? "s, such as" : ":",
             text_string(&loader->left[kind].first));
    text_free(&loader->left[kind].first);
  }
  for (size_t i = 0; i < loader->files.count; i++) {
    ir_file_free(&loader->files.items[i].file);
    LIST_FREE(loader->files.items[i].pipelines);
  }
  LIST_FREE(loader->files);
  map_free(&loader->spellings);
  map_free(&loader->groups);
  map_free(&loader->known);
}

SeedSet *load_seeds_or_die(MlirContext context, const char *const *paths, size_t count,
                           const char *pipeline, const JudgeOptions *options) {
  SeedSet *set = xcalloc(1, sizeof *set);
  Loader loader = {.context = context, .options = options, .set = set};
  set->call_percent = options->lower            ? 0
                      : options->compiler->tool ? EXTERNAL_CALL_PERCENT
                                                : LINKED_CALL_PERCENT;
  if (pipeline)
    pipeline = pipeline_spell_or_die(options->compiler, context, &set->arena, pipeline);
  for (size_t i = 0; i < count; i++)
    add_path(&loader, paths[i], pipeline);
  parse_files(&loader);
  finish(&loader);
  if (!set->groups.count)
    die_bad_input("--from %s%s: no function is left to start from", paths[0],
                  count > 1 ? " ..." : "");
  return set;
}
