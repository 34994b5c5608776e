#include "harness/cli/check_summary.h"

#include "support/clock.h"
#include "triage/group/symptom.h"

#include <inttypes.h>
#include <string.h>

enum { LISTED_REASONS = 8 };

CheckSummary check_summary_start(void) {
  return (CheckSummary){.start = clock_seconds(), .line = progress_line_start()};
}

// Without lines, numbers and names, which differ from one function to the next.
static void put_reason(const char *detail, Text *out) {
  const char *error = strstr(detail, ": error: "), *place = strstr(detail, " at line ");
  if (error) {
    text_append(out, detail, strcspn(detail, ":"));
    text_puts(out, ": ");
  } else if (place && strstr(place, ": ")) {
    text_append(out, detail, (size_t)(place - detail));
    detail = strstr(place, ": ");
  }
  symptom_generalize(detail, out);
}

static void add_reason(Tally *tally, const char *path, const Outcome *outcome) {
  Text reason = {0}, example = {0};
  put_reason(text_string(&outcome->detail), &reason);
  text_puts(&example, path);
  if (outcome->section)
    text_printf(&example, ":%u", outcome->section);
  if (outcome->function.length)
    text_printf(&example, " @%s", text_string(&outcome->function));
  tally_skip_reason(tally, verdict_name(outcome->verdict), text_string(&reason),
                    text_string(&example));
  text_free(&reason);
  text_free(&example);
}

void check_summary_add(CheckSummary *summary, const char *path, const Reply *reply) {
  for (size_t i = 0; i < reply->outcomes.count; i++) {
    const Outcome *outcome = &reply->outcomes.items[i];
    summary->tally.counts.cases++;
    summary->tally.counts.verdicts[outcome->verdict]++;
    summary->thin +=
        outcome->verdict == VERDICT_OK && 4ULL * outcome->inputs_judged < outcome->inputs_tried;
    if (outcome->verdict == VERDICT_UNSUPPORTED)
      add_reason(&summary->tally, path, outcome);
  }
}

static void put_counts(const CampaignCounts *counts, Text *out) {
  text_printf(out, "%" PRIu64 " verdict%s", counts->cases, counts->cases == 1 ? "" : "s");
  const char *separator = ":";
  for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
    if (!counts->verdicts[verdict])
      continue;
    text_printf(out, "%s %" PRIu64 " %s", separator, counts->verdicts[verdict],
                verdict_name((Verdict)verdict));
    separator = ",";
  }
}

void check_summary_show_progress(CheckSummary *summary, const char *path, size_t file, size_t files,
                                 Progress functions) {
  double seconds = clock_seconds() - summary->start;
  if (!progress_line_is_due(&summary->line, seconds))
    return;
  Text line = {0};
  text_printf(&line, "%.0f s, ", seconds);
  if (files > 1)
    text_printf(&line, "file %zu of %zu, ", file, files);
  if (functions.total)
    text_printf(&line, "%zu of %zu functions, ", functions.done, functions.total);
  put_counts(&summary->tally.counts, &line);
  text_printf(&line, " (%s)", path);
  progress_line_draw(&summary->line, seconds, text_string(&line));
  text_free(&line);
}

static int by_count(const void *left, const void *right) {
  const SkipReason *a = left, *b = right;
  return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                              : strcmp(a->reason, b->reason);
}

static void put_reasons(Tally *tally, Text *out) {
  qsort(tally->skips.items, tally->skips.count, sizeof(SkipReason), by_count);
  text_puts(out, "the commonest reasons for unsupported:\n");
  for (size_t i = 0; i < tally->skips.count && i < LISTED_REASONS; i++) {
    const SkipReason *skip = &tally->skips.items[i];
    text_printf(out, "%7" PRIu64 "  %s (%s)\n", skip->count, skip->reason, skip->example);
  }
  if (tally->skips.count > LISTED_REASONS)
    text_printf(out, "         and %zu more\n", tally->skips.count - LISTED_REASONS);
}

void check_summary_finish(CheckSummary *summary) {
  progress_line_erase(&summary->line);
  Text text = {0};
  put_counts(&summary->tally.counts, &text);
  text_putc(&text, '\n');
  if (summary->thin)
    text_printf(&text, "ok on under a quarter of their inputs: %" PRIu64 "\n", summary->thin);
  if (summary->tally.skips.count)
    put_reasons(&summary->tally, &text);
  if (summary->tally.counts.cases > 1)
    fputs(text_string(&text), stderr);
  text_free(&text);
  tally_free(&summary->tally);
}
