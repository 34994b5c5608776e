#include "harness/console.h"

#include "harness/bug_table.h"
#include "harness/compiler.h"
#include "harness/source.h"
#include "support/files.h"
#include "support/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { LISTED_REMARKS = 12 };
static const double live_period = 0.2, plain_period = 10;

Console console_start(const Schedule *schedule, Store *store, const char *database, bool json) {
  const Plan *plan = schedule->plan;
  fprintf(stderr, "fuzzing %s with seed %" PRIu64 " on %u worker%s:", compiler_version(),
          plan->seed, plan->jobs, plan->jobs == 1 ? "" : "s");
  for (size_t i = 0; i < schedule->profiles.count; i++)
    fprintf(stderr, "%s %s", i ? "," : "", profile_name(schedule->profiles.items[i]));
  fputc('\n', stderr);
  const char *terminal = getenv("TERM");
  return (Console){.schedule = schedule,
                   .store = store,
                   .database = database,
                   .json = json,
                   .live = isatty(STDERR_FILENO) && !(terminal && string_equal(terminal, "dumb"))};
}

static void erase_line(Console *console) {
  if (console->line_drawn)
    fputs("\r\033[K", stderr);
  console->line_drawn = false;
}

static double percent(uint64_t part, uint64_t whole) {
  return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void put_counts(const CampaignCounts *counts, Text *out) {
  text_printf(out, "%" PRIu64 " cases in %.1f s (%.0f/s), %.1f%% judged, %.1f%% changed",
              counts->cases, counts->seconds, (double)counts->cases / counts->seconds,
              percent(ledger_judged(counts), counts->cases),
              percent(counts->changed, counts->cases));
  text_printf(out, ", %" PRIu64 " bug%s (%" PRIu64 " new)", counts->bugs,
              counts->bugs == 1 ? "" : "s", counts->new_bugs);
}

// A line that wrapped could not be erased.
static int terminal_width(void) {
  struct winsize size;
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

void console_progress(Console *console, const CampaignCounts *counts) {
  if (counts->seconds - console->last_line < (console->live ? live_period : plain_period))
    return;
  console->last_line = counts->seconds;
  Text line = {0};
  put_counts(counts, &line);
  if (console->live)
    fprintf(stderr, "\r%.*s\033[K", terminal_width() - 1, text_string(&line));
  else
    fprintf(stderr, "%s\n", text_string(&line));
  console->line_drawn = console->live;
  text_free(&line);
}

static Bug stored_bug(const Console *console, Arena *arena, const SeenBug *seen) {
  Bug bug;
  if (!store_find_bug(console->store, arena, seen->id, &bug))
    die_bad_input("bug %" PRId64 " has vanished from %s", seen->id, console->database);
  return bug;
}

void console_announce(Console *console, const SeenBug *seen) {
  erase_line(console);
  Arena arena = {0};
  Bug bug = stored_bug(console, &arena, seen);
  if (console->json)
    bug_table_print_json(&bug);
  else
    printf("%s bug %" PRId64 ": %s in %s: %s\n", seen->is_new ? "new" : "known", bug.id,
           verdict_name(bug.verdict), bug.pass, bug.title);
  fflush(stdout);
  arena_free(&arena);
}

static void put_case_command(const Console *console, uint64_t number, Text *out) {
  Recipe recipe = schedule_recipe(console->schedule, number);
  source_put_gen_command(profile_name(recipe.profile), recipe.seed, recipe.size,
                         console->schedule->plan->pipeline, out);
}

void console_fault(Console *console, uint64_t number, const char *error) {
  erase_line(console);
  Text command = {0};
  put_case_command(console, number, &command);
  notice("internal error on the program of '%s': %s", text_string(&command), error);
  text_free(&command);
}

static int by_falling_count(const void *left, const void *right) {
  const Remark *first = left, *second = right;
  if (first->count != second->count)
    return first->count > second->count ? -1 : 1;
  return (first->example > second->example) - (first->example < second->example);
}

static void print_remarks(const Console *console, const Ledger *ledger, FILE *stream) {
  size_t count = ledger->remarks.count;
  if (!count)
    return;
  Arena arena = {0};
  Remark *remarks = arena_copy(&arena, ledger->remarks.items, count * sizeof(Remark));
  qsort(remarks, count, sizeof(Remark), by_falling_count);
  fputs("\nnot judged, or not believed:\n", stream);
  for (size_t i = 0; i < count && i < LISTED_REMARKS; i++) {
    Text command = {0};
    put_case_command(console, remarks[i].example, &command);
    fprintf(stream, "%8" PRIu64 "  %s: %s\n%8s  such as: %s\n", remarks[i].count, remarks[i].label,
            remarks[i].reason, "", text_string(&command));
    text_free(&command);
  }
  if (count > LISTED_REMARKS)
    fprintf(stream, "%8s  and %zu rarer reasons\n", "", count - LISTED_REMARKS);
  arena_free(&arena);
}

static void print_bugs(const Console *console, const Ledger *ledger) {
  size_t count = ledger->bugs.count;
  if (!count)
    return;
  Arena arena = {0};
  Bug *bugs = ARENA_NEW(&arena, Bug, count);
  for (size_t i = 0; i < count; i++) {
    bugs[i] = stored_bug(console, &arena, &ledger->bugs.items[i]);
    bugs[i].hits = ledger->bugs.items[i].hits;
  }
  putchar('\n');
  bug_table_print(bugs, count);
  Text database = {0};
  shell_quote(&database, console->database);
  printf("\nTo see one: slotsmith show %" PRId64 " --db %s\n", bugs[0].id, text_string(&database));
  text_free(&database);
  arena_free(&arena);
}

static void print_counts(const CampaignCounts *counts, bool interrupted) {
  Text line = {0};
  put_counts(counts, &line);
  const char *separator = "\nverdicts: ";
  for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
    if (!counts->verdicts[verdict])
      continue;
    text_printf(&line, "%s%" PRIu64 " %s", separator, counts->verdicts[verdict],
                verdict_name((Verdict)verdict));
    separator = ", ";
  }
  if (counts->unconfirmed)
    text_printf(&line, "\nfailures that no fresh worker repeated: %" PRIu64, counts->unconfirmed);
  if (counts->faults)
    text_printf(&line, "\nfaults of slotsmith itself: %" PRIu64, counts->faults);
  printf("\n%s%s\n", interrupted ? "interrupted after " : "", text_string(&line));
  text_free(&line);
}

static void print_json(const Console *console, const CampaignCounts *counts, bool interrupted) {
  Text line = {0};
  json_open(&line, NULL, '{');
  json_number(&line, "cases", counts->cases);
  json_real(&line, "seconds", counts->seconds);
  json_number(&line, "changed", counts->changed);
  json_open(&line, "verdicts", '{');
  for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
    json_number(&line, verdict_name((Verdict)verdict), counts->verdicts[verdict]);
  json_close(&line, '}');
  json_number(&line, "bugs", counts->bugs);
  json_number(&line, "new_bugs", counts->new_bugs);
  json_number(&line, "unconfirmed", counts->unconfirmed);
  json_number(&line, "faults", counts->faults);
  json_number(&line, "seed", console->schedule->plan->seed);
  json_bool(&line, "interrupted", interrupted);
  json_print_line(&line);
}

void console_summary(Console *console, const CampaignCounts *counts, const Ledger *ledger,
                     bool interrupted) {
  erase_line(console);
  if (console->json) {
    print_remarks(console, ledger, stderr);
    print_json(console, counts, interrupted);
    return;
  }
  print_counts(counts, interrupted);
  print_remarks(console, ledger, stdout);
  print_bugs(console, ledger);
}
