#include "harness/cli/commands/command.h"
#include "support/files.h"
#include "support/json.h"
#include "triage/store/store.h"

#include <inttypes.h>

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
  if (counts->cut_off)
    json_number(&line, "cut_off", counts->cut_off);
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
    if (file_is_same(options->operands[i], options->database))
      continue;
    Store *source = store_open_or_die(options->operands[i], STORE_READ);
    uint64_t cut_off = counts.cut_off;
    store_merge(target, source, &counts);
    if (counts.cut_off > cut_off)
      notice("%s: a campaign was cut off, or still runs; what it had found is merged",
             options->operands[i]);
    if (!store_has_campaign(source, 0))
      notice("%s holds no campaign: it was cut off, or copied without its -wal file",
             options->operands[i]);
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
