#include "harness/compiler/opt_tool.h"

#include "harness/compiler/old_data_layout.h"
#include "harness/compiler/pipeline.h"
#include "harness/process/heap_shuffle.h"
#include "harness/server/fork_server.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/installation.h"
#include "support/list.h"
#include "support/map.h"

#include <ctype.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LEAST_OUTPUT_LIMIT = 64 << 20, OUTPUT_GROWTH = 32, VERSION_LENGTH = 100 };
static const double start_seconds = 1, served_seconds = 0.2, seconds_a_byte = 2e-6;
static const Limits default_limits = {DEFAULT_CPU_SECONDS, DEFAULT_MEGABYTES};

static Arena lasting; // names and answers

typedef enum { FILE_OTHER, FILE_PROGRAM, FILE_LIBRARY } FileKind;

// A program that is not static names its loader, even if it is position-independent.
static FileKind kind_of(const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0)
    return FILE_OTHER;
  Elf64_Ehdr header;
  Elf64_Phdr part;
  bool is_elf = pread(file, &header, sizeof header, 0) == sizeof header &&
                !memcmp(header.e_ident, ELFMAG, SELFMAG),
       has_loader = false;
  for (size_t i = 0; is_elf && i < header.e_phnum; i++)
    has_loader |=
        pread(file, &part, sizeof part, (off_t)(header.e_phoff + i * sizeof part)) == sizeof part &&
        part.p_type == PT_INTERP;
  close(file);
  const char *name = strrchr(path, '/');
  if (is_elf && header.e_type == ET_DYN &&
      (strstr(name ? name : path, ".so") || (!has_loader && !header.e_entry)))
    return FILE_LIBRARY;
  return has_loader ? FILE_PROGRAM : FILE_OTHER;
}

static bool is_program(const char *path) {
  struct stat file;
  if (stat(path, &file) == 0 && S_ISDIR(file.st_mode)) {
    errno = EISDIR;
    return false;
  }
  return access(path, kind_of(path) == FILE_LIBRARY ? R_OK : X_OK) == 0;
}

// Absolute, or "./mlir-opt" would be found among the linked LLVM's. A link keeps its own name.
static const char *find_by_path(const char *path) {
  char *folder = is_program(path) ? realpath(*path == '/' ? "/" : ".", NULL) : NULL;
  if (!folder)
    die_bad_input("cannot run %s: %s", path, strerror(errno));
  const char *tool = *path == '/' ? path : arena_printf(&lasting, "%s/%s", folder, path);
  free(folder);
  return tool;
}

static OptTool find_or_die(const char *name) {
  if (strchr(name, '/') || kind_of(name) == FILE_LIBRARY) {
    const char *path = find_by_path(name);
    return (OptTool){.path = path, .file = path};
  }
  const char *path = getenv("PATH");
  char *folders = arena_printf(&lasting, "%s:%s", LLVM_BINDIR, path ? path : "/bin:/usr/bin");
  for (const char *folder; (folder = strsep(&folders, ":"));) {
    const char *file = arena_printf(&lasting, "%s/%s", *folder ? folder : ".", name);
    if (is_program(file))
      return (OptTool){.path = name, .file = file};
  }
  die_bad_input("cannot run %s: it is neither in " LLVM_BINDIR " nor on PATH", name);
}

typedef LIST(const char *) Words;

static Words words_for(const OptTool *tool, const char *const *flags, const char *last) {
  Words words = {0};
  if (tool->loader)
    LIST_PUSH(words, tool->loader);
  LIST_PUSH(words, tool->path);
  for (size_t i = 0; i < tool->argument_count; i++)
    LIST_PUSH(words, tool->arguments[i]);
  for (; flags && *flags; flags++)
    LIST_PUSH(words, *flags);
  LIST_PUSH(words, last);
  LIST_PUSH(words, NULL);
  return words;
}

static bool run_with(const OptTool *tool, const char *const *flags, const char *last,
                     const Text *source, Limits limits, ProgramRun *run) {
  Words words = words_for(tool, flags, last);
  size_t length = source ? source->length : 0;
  limits = limits_or_default(limits);
  SpawnLimits allowed = {.seconds =
                             limits.cpu_seconds + served_seconds + seconds_a_byte * (double)length,
                         .megabytes = limits.megabytes,
                         .output_bytes = LEAST_OUTPUT_LIMIT + OUTPUT_GROWTH * length};
  if (!tool->server || !served_run(tool->server, words.items, source, allowed, run)) {
    allowed.seconds += start_seconds;
    const char *variables[] = {"MALLOC_PERTURB_=165", tool->preload, NULL};
    program_run_within(words.items, variables + (heap_in_use() % 2 == 0), source, allowed, run);
  }
  run->tool = tool->path;
  LIST_FREE(words);
  return run->end == PROGRAM_DONE;
}

// It stands only if it answers as a plain start should. Binding at once saves each fork that work.
static void start_server(OptTool *tool) {
  static LIST(ForkServer *) servers; // never freed
  Words words = words_for(tool, NULL, "--version");
  words.items[0] = tool->loader ? tool->loader : tool->file;
  const char *variables[] = {FORK_SERVER_VARIABLE "=1", tool->preload, "LD_BIND_NOW=1", NULL};
  ProgramRun run = {0};
  LIST_PUSH(servers, tool->server = xmalloc(sizeof(ForkServer)));
  if (!served_start(tool->server, words.items, variables, start_seconds) ||
      !opt_tool_run(tool, PIPELINE_NO_PASSES, NULL, NULL, default_limits, &run))
    tool->server = NULL;
  program_run_free(&run);
  LIST_FREE(words);
}

// LD_PRELOAD cannot quote a path. The user's own libraries stay first, as a sanitizer's must.
static const char *preload_variable(void) {
  const char *own = installation_program_file(&lasting, "slotsmith-preload.so"),
             *others = getenv("LD_PRELOAD");
  if (strpbrk(own, " :"))
    own = arena_printf(&lasting, "/proc/%d/fd/%d", getpid(), open(own, O_RDONLY | O_CLOEXEC));
  return access(own, R_OK) ? NULL
                           : arena_printf(&lasting, "LD_PRELOAD=%s %s", others ? others : "", own);
}

OptTool opt_tool_open_or_die(const char *name, const char *const *arguments,
                             size_t argument_count) {
  OptTool tool = find_or_die(name);
  FileKind kind = kind_of(tool.file);
  tool.arguments = arguments;
  tool.argument_count = argument_count;
  if (kind == FILE_LIBRARY)
    tool.loader = installation_program_file(&lasting, "slotsmith-opt");
  else
    tool.preload = preload_variable();
  if (tool.loader || (kind == FILE_PROGRAM && tool.preload && !getenv("SLOTSMITH_PLAIN_STARTS")))
    start_server(&tool);
  // Such as a tool whose sanitizer must be the first library.
  ProgramRun run = {0};
  if (!tool.server && tool.preload &&
      !run_with(&tool, NULL, "--version", NULL, (Limits){.cpu_seconds = served_seconds}, &run))
    tool.preload = NULL;
  program_run_free(&run);
  return tool;
}

bool opt_tool_run(const OptTool *tool, const char *pipeline, const char *const *flags,
                  const Text *source, Limits limits, ProgramRun *run) {
  static Map old_tools; // by path, whether one has refused a layout
  Text flag = {0};
  text_printf(&flag, "--pass-pipeline=%s", pipeline);
  MapValue *is_old = map_slot(&old_tools, pointer_key(tool->path));
  if (!is_old->number || !source)
    run_with(tool, flags, text_string(&flag), source, limits, run);
  if (source && (is_old->number || old_data_layout_is_needed(run))) {
    Text respelled = {0};
    is_old->number = true;
    old_data_layout_spell(text_string(source), &respelled);
    run_with(tool, flags, text_string(&flag), &respelled, limits, run);
    text_free(&respelled);
  }
  text_free(&flag);
  return run->end == PROGRAM_DONE;
}

void opt_tool_greet_or_die(const OptTool *tool, Limits limits) {
  ProgramRun run = {0};
  Text why = {0};
  if (!opt_tool_run(tool, PIPELINE_NO_PASSES, NULL, NULL, limits, &run))
    program_run_describe(&run, &why);
  else if (!strstr(text_string(&run.output), "module"))
    text_printf(&why, "%s prints %s", tool->path, run.output.length ? "no module" : "nothing");
  if (why.length && tool->loader && string_starts_with(text_string(&run.errors), "slotsmith: "))
    die_bad_input("%.*s", (int)(run.errors.length - sizeof "slotsmith: "),
                  run.errors.data + strlen("slotsmith: "));
  if (why.length)
    die_bad_input(
        "--opt needs a tool that works like mlir-opt; given no pass and an empty input, %s",
        text_string(&why));
  program_run_free(&run);
}

const char *opt_tool_refusal(const OptTool *tool, const char *pipeline) {
  static Map answers;
  MapValue *answer =
      map_slot(&answers, hash_combine(hash_combine(pointer_key(tool->path), tool->argument_count),
                                      hash_bytes(pipeline, strlen(pipeline))));
  if (!answer->pointer) {
    ProgramRun run = {0};
    Text why = {0};
    // A pass that fails on an empty module has been built.
    if (!opt_tool_run(tool, pipeline, NULL, NULL, default_limits, &run) &&
        program_run_refuses_pipeline(&run))
      program_run_describe(&run, &why);
    answer->pointer = arena_strdup(&lasting, text_string(&why));
    text_free(&why);
    program_run_free(&run);
  }
  const char *why = answer->pointer;
  return *why ? why : NULL;
}

static void put_words(const OptTool *tool, Text *out) {
  shell_quote(out, tool->path);
  for (size_t i = 0; i < tool->argument_count; i++) {
    text_putc(out, ' ');
    shell_quote(out, tool->arguments[i]);
  }
}

void opt_tool_put_command(const OptTool *tool, Text *out) {
  if (tool->loader) {
    shell_quote(out, tool->loader);
    text_putc(out, ' ');
  }
  put_words(tool, out);
}

void opt_tool_put_version(const OptTool *tool, Text *out) {
  ProgramRun run = {0};
  put_words(tool, out);
  bool answers = run_with(tool, NULL, "--version", NULL, (Limits){.cpu_seconds = 1}, &run);
  const char *said = text_string(&run.output), *line = answers ? strcasestr(said, "version") : NULL;
  while (line && line > said && line[-1] != '\n')
    line--;
  line = line ? line + strspn(line, " \t") : "unknown version";
  int length = 0;
  while (length < VERSION_LENGTH && isprint((unsigned char)line[length]))
    length++;
  text_printf(out, " (%.*s)", length, line);
  program_run_free(&run);
}
