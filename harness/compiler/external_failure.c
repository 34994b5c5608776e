#include "harness/compiler/external_failure.h"

#include "harness/compiler/death.h"
#include "harness/coverage/basic_blocks.h"
#include "harness/coverage/elf_symbols.h"
#include "harness/server/fork_server.h"
#include "triage/group/symptom.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

enum { WITNESS_LINES = 24, WITNESS_COLUMNS = 200, SHELL_SIGNAL_BASE = 128 };

static const char *next_line(const char *line) {
  line = strchrnul(line, '\n');
  return line + (*line != '\0');
}

// Without our preload, LLVM writes "4  libMLIR.so 0x7f00 name + 63", or like a sanitizer "#4 0x7f00
// [in] name place".
static const char *frame_on_line(Arena *arena, const char *line) {
  line += strspn(line, " #");
  char *copy = arena_strndup(arena, line, strcspn(line, "\n")), *name = strstr(copy, " 0x");
  if (!strspn(copy, "0123456789") || !name || !(name = strchr(name + 1, ' ')))
    return NULL;
  name += string_starts_with(name, " in ") ? strlen(" in ") : 1;
  static const char *const tails[] = {" + ", " (/", " /"};
  for (size_t i = 0; i < COUNT_OF(tails); i++) {
    char *tail = strstr(name, tails[i]);
    if (tail)
      *tail = '\0';
  }
  return *name ? name : NULL;
}

typedef struct {
  const char *names[WATCH_FRAMES];  // null where unknown
  const char *places[WATCH_FRAMES]; // a file's name and an offset; null in the C library
  const char *paths[WATCH_FRAMES];  // null once the name has been looked for
  uint64_t calls[WATCH_FRAMES];
  size_t count;
  bool is_past_handler;
} Frames;

// The signal's handlers come first, and the C library is what calls them.
static void add_frame(Frames *frames, Arena *arena, const char *line) {
  char *rest;
  uint64_t offset = strtoull(line, &rest, 16);
  const char *path = arena_strndup(arena, rest + 1, strcspn(rest + 1, "\n")),
             *file = basename(path);
  bool is_libc = string_starts_with(file, "libc.so");
  if (is_libc && !frames->is_past_handler)
    *frames = (Frames){.is_past_handler = true};
  frames->paths[frames->count] = path;
  // A return address may lie just past a function that ends in a call.
  frames->calls[frames->count] = offset - 1;
  frames->places[frames->count++] =
      is_libc ? NULL : arena_printf(arena, "%s+0x%" PRIx64, file, offset);
}

static void name_frames_in(const char *path, Frames *frames, Arena *arena) {
  ElfSymbols symbols;
  elf_symbols_open_around(&symbols, path, frames->calls, frames->count);
  for (size_t i = 0; i < frames->count; i++)
    if (frames->paths[i] && string_equal(frames->paths[i], path)) {
      const ElfFunction *function = elf_symbols_function_at(&symbols, frames->calls[i]);
      frames->names[i] = function ? basic_blocks_name(function->symbol, arena) : NULL;
      frames->paths[i] = NULL;
    }
  elf_symbols_close(&symbols);
}

static bool has_frame(const Frames *frames, const char *prefix) {
  for (size_t i = 0; i < frames->count; i++)
    if (frames->names[i] && string_starts_with(frames->names[i], prefix))
      return true;
  return false;
}

// Addresses and the command line are left out of the witness: they differ from run to run.
static void describe_death(const ProgramRun *run, Limits limits, Outcome *failure) {
  Arena arena = {0};
  Frames frames = {0};
  const char *log = text_string(&run->errors);
  bool has_own = strstr(log, FRAME_LABEL);
  for (const char *line = log; *line && frames.count < WATCH_FRAMES; line = next_line(line))
    if (string_starts_with(line, FRAME_LABEL "0x"))
      add_frame(&frames, &arena, line + strlen(FRAME_LABEL));
    else if (!has_own)
      frames.count += (frames.names[frames.count] = frame_on_line(&arena, line)) != NULL;
  for (size_t i = 0; i < frames.count; i++)
    if (frames.paths[i])
      name_frames_in(frames.paths[i], &frames, &arena);
  Text error = {0};
  symptom_fatal_lines(log, &error);
  bool is_stripped = has_own && !has_frame(&frames, "mlir::");
  int by_wrapper = run->code > SHELL_SIGNAL_BASE && run->code - SHELL_SIGNAL_BASE < NSIG
                       ? run->code - SHELL_SIGNAL_BASE
                       : 0;
  death_describe(&(Death){.program = run->tool,
                          .phase = has_frame(&frames, "mlir::verify") ? PHASE_VERIFY : PHASE_PASS,
                          .exceeded = run->exceeded,
                          .limits = limits_or_default(limits),
                          .signal = run->end == PROGRAM_FAILED ? by_wrapper : run->code,
                          .status = run->code,
                          .log = text_string(&error),
                          .frames = is_stripped ? frames.places : frames.names,
                          .frame_count = frames.count},
                 failure);
  text_free(&error);
  arena_free(&arena);
}

static void describe_diagnostic(const char *log, Outcome *failure) {
  const char *first = log;
  while (*first && !memmem(first, strcspn(first, "\n"), "error: ", strlen("error: ")))
    first = next_line(first);
  first = *first ? first : *log ? log : "no diagnostic";
  symptom_of_diagnostic(first, &failure->symptom);
  size_t lines = 0;
  for (const char *line = first; *line && lines <= WITNESS_LINES; line = next_line(line)) {
    size_t length = strcspn(line, "\n"), most = lines ? WITNESS_COLUMNS : 4 * WITNESS_COLUMNS;
    text_printf(lines ? &failure->witness : &failure->detail, "%.*s%s",
                (int)(length < most ? length : most), line, lines ? "\n" : "");
    lines++;
  }
}

void external_failure_describe(const ProgramRun *run, Limits limits, bool is_invalid,
                               Outcome *failure) {
  if (run->end == PROGRAM_TIMED_OUT || program_run_has_crashed(run)) {
    describe_death(run, limits, failure);
    return;
  }
  outcome_reset(failure, is_invalid ? VERDICT_INVALID_IR : VERDICT_DECLINED);
  describe_diagnostic(text_string(&run->errors), failure);
}
