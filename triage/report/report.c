#include "triage/report/report.h"

#include "support/files.h"
#include "support/json.h"

#include <inttypes.h>

// The assembler includes the files, since only the newest compilers have #embed.
#define FILE_TEXT(name) ".incbin \"triage/report/" name "\"\n"
#define EMBED(symbol, files)                                                                       \
  __asm__(".pushsection .rodata\n" #symbol ":\n" files ".byte 0\n.popsection");                    \
  extern const char(symbol)[] __attribute__((visibility("hidden")))

EMBED(report_markup, FILE_TEXT("page.html"));
EMBED(report_style, FILE_TEXT("page.css"));
EMBED(report_script,
      FILE_TEXT("dom.js") FILE_TEXT("listing.js") FILE_TEXT("plots.js") FILE_TEXT("page.js"));

static void put_export_command(const ReportSetup *setup, const Bug *bug, Text *out) {
  Text command = {0};
  text_printf(&command, "slotsmith export %" PRId64 " bug-%" PRId64 " --db ", bug->id, bug->id);
  shell_quote(&command, setup->database);
  json_string(out, "export", text_string(&command));
  text_free(&command);
}

static void put_bug(const ReportSetup *setup, const Bug *bug, const StoredCase *found, News news,
                    Text *out) {
  json_open(out, NULL, '{');
  json_number(out, "id", (uint64_t)bug->id);
  json_string(out, "verdict", verdict_name(bug->verdict));
  json_string(out, "pass", bug->pass);
  json_string(out, "title", bug->title);
  json_bool(out, "reduced", bug->reduced);
  json_number(out, "hits", bug->hits);
  json_number(out, "ops", bug->ops);
  json_string(out, "status", bug_status_name(bug->status));
  json_string(out, "news", news ? news_name(news) : NULL);
  json_string(out, "link", bug->link);
  json_number(out, "duplicate_of", (uint64_t)bug->duplicate_of);
  json_string(out, "first_seen", bug->first_seen);
  json_string(out, "last_seen", bug->last_seen);
  json_bool(out, "regression", bug->regression);
  setup->put_view(setup->viewer, bug, found, out);
  put_export_command(setup, bug, out);
  json_close(out, '}');
}

static size_t put_bugs(Store *store, Arena *arena, const ReportSetup *setup, Text *out) {
  size_t count, written = 0;
  const Bug *bugs = store_list_bugs(store, arena, &count);
  int64_t since = store_campaign_before(store, 0); // after a first night, everything would be news
  json_open(out, "bugs", '[');
  for (size_t i = 0; i < count; i++) {
    size_t case_count;
    const StoredCase *cases = store_list_cases(store, arena, bugs[i].id, &case_count);
    // A running campaign may have folded the row into another meanwhile.
    if (!case_count)
      continue;
    put_bug(setup, &bugs[i], cases, since ? store_news(store, bugs[i].id, since) : NEWS_NONE, out);
    written++;
  }
  json_close(out, ']');
  return written;
}

static void put_totals(double seconds, uint64_t cases, uint64_t bugs, Text *out) {
  json_real(out, "seconds", seconds);
  json_number(out, "cases", cases);
  json_number(out, "bugs", bugs);
}

static void put_samples(Store *store, Arena *arena, int64_t campaign, Text *out) {
  size_t count;
  const Sample *samples = store_list_samples(store, arena, campaign, &count);
  json_open(out, "samples", '[');
  for (size_t i = 0; i < count; i++) {
    json_open(out, NULL, '{');
    put_totals(samples[i].seconds, samples[i].cases, samples[i].bugs, out);
    json_close(out, '}');
  }
  json_close(out, ']');
}

static void put_campaign(Store *store, Arena *arena, const StoredCampaign *campaign, Text *out) {
  const CampaignCounts *counts = &campaign->counts;
  json_open(out, NULL, '{');
  json_string(out, "started", campaign->started);
  json_string(out, "finished", campaign->finished);
  json_string(out, "compiler", campaign->compiler);
  json_string(out, "options", campaign->options);
  put_totals(counts->seconds, counts->cases, counts->bugs, out);
  json_number(out, "changed", counts->changed);
  json_open(out, "verdicts", '{');
  for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
    json_number(out, verdict_name((Verdict)verdict), counts->verdicts[verdict]);
  json_number(out, "unconfirmed", counts->unconfirmed);
  json_number(out, "faults of slotsmith", counts->faults);
  json_close(out, '}');
  put_samples(store, arena, campaign->id, out);
  json_close(out, '}');
}

static void put_campaigns(Store *store, Arena *arena, Text *out) {
  size_t count;
  const StoredCampaign *campaigns = store_list_campaigns(store, arena, &count);
  json_open(out, "campaigns", '[');
  for (size_t i = 0; i < count; i++)
    put_campaign(store, arena, &campaigns[i], out);
  json_close(out, ']');
}

// Without `<`, nothing in the data can end its script element or open a comment.
static void put_inert_json(const char *json, Text *out) {
  for (; *json; json++) {
    if (*json == '<')
      text_puts(out, "\\u003c");
    else
      text_putc(out, *json);
  }
}

size_t report_put_page(Store *store, const ReportSetup *setup, Text *out) {
  Arena arena = {0};
  Text data = {0};
  json_open(&data, NULL, '{');
  json_string(&data, "database", setup->database);
  put_campaigns(store, &arena, &data);
  size_t count = put_bugs(store, &arena, setup, &data);
  json_close(&data, '}');
  text_printf(out,
              "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
              "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
              "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
              "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
              "<title>slotsmith report</title>\n<style>\n%s</style>\n%s"
              "<script id=\"data\" type=\"application/json\">",
              report_style, report_markup);
  put_inert_json(text_string(&data), out);
  text_printf(out, "</script>\n<script>\n\"use strict\";\n%s</script>\n</html>\n", report_script);
  text_free(&data);
  arena_free(&arena);
  return count;
}
