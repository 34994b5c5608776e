#include "harness/cli/commands/command.h"
#include "support/json.h"
#include "triage/store/store.h"

#include <inttypes.h>
#include <sys/stat.h>

static bool is_same_file(const char *first, const char *second) {
  struct stat one, other;
  return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
         one.st_ino == other.st_ino;
}

static void print_counts(const Options *options, const MergeCounts *counts) {
  if (!options->json) {
    printf("merged into %s: campaigns added %" PRIu64 ", updated %" PRIu64 "; bugs added %" PRIu64
           "; marks taken %" PRIu64 "\n",
           options->database, counts->campaigns, counts->grown, counts->bugs, counts->marks);
    return;
  }
  Text line = {0};
  json_open(&line, NULL, '{');
  json_number(&line, "campaigns", counts->campaigns);
  json_number(&line, "updated", counts->grown);
  json_number(&line, "bugs", counts->bugs);
  json_number(&line, "marks", counts->marks);
  json_print_line(&line);
}

static ExitStatus merge(const Options *options) {
  // First, so that a bad source leaves a missing target missing.
  for (size_t i = 0; i < options->operand_count; i++) {
    Store *source = store_open_or_die(options->operands[i], STORE_READ);
    store_check_or_die(source, options->operands[i]);
    store_close(source);
  }
  Store *target = store_open_or_die(options->database, STORE_WRITE);
  MergeCounts counts = {0};
  store_begin(target);
  for (size_t i = 0; i < options->operand_count; i++) {
    if (is_same_file(options->operands[i], options->database))
      continue;
    Store *source = store_open_or_die(options->operands[i], STORE_READ);
    store_merge(target, source, &counts);
    store_close(source);
  }
  store_commit(target);
  store_close(target);
  print_counts(options, &counts);
  return EXIT_CLEAN;
}

const Command command_merge = {
    .name = "merge",
    .operands = "DB...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Join other databases, such as those of shards, into the one that --db names.",
    .options = OPTION(DB) | OPTION(JSON),
    .run = merge,
};
