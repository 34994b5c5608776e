#include "harness/gate/print.h"

#include <inttypes.h>
#include <string.h>

// What XML 1.0 cannot hold becomes U+FFFD.
static void put_escaped(const char *string, Text *out) {
  for (const unsigned char *at = (const unsigned char *)string; *at;) {
    size_t length = *at < 0x80 ? 1 : utf8_length(at);
    bool is_control = *at < ' ' && *at != '\n' && *at != '\t';
    if (!length || is_control || (length == 3 && at[0] == 0xef && at[1] == 0xbf && at[2] >= 0xbe))
      text_puts(out, "&#xFFFD;");
    else if (strchr("<>&\"'", *at))
      text_printf(out, "&#%d;", *at);
    else
      text_append(out, (const char *)at, length);
    at += length ? length : 1;
  }
}

// A null message makes a test that passes.
static void put_test(const char *name, const char *message, const char *story, Text *out) {
  text_puts(out, "    <testcase classname=\"slotsmith.gate\" name=\"");
  put_escaped(name, out);
  if (!message) {
    text_puts(out, "\"/>\n");
    return;
  }
  text_puts(out, "\">\n      <failure message=\"");
  put_escaped(message, out);
  text_puts(out, "\">");
  put_escaped(story, out);
  text_puts(out, "</failure>\n    </testcase>\n");
}

void gate_print_junit(const GateReport *report, Text *out) {
  const GateVerdict *decision = report->decision;
  size_t count = decision->regressions.count;
  text_printf(out,
              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
              "  <testsuite name=\"slotsmith gate\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
              "time=\"%.3f\">\n",
              (count ? count : 1) + 1, count + (decision->shortfall != NULL), report->seconds);
  put_test("enough is judged", decision->shortfall, "", out);
  if (!count)
    put_test("no case newly fails", NULL, NULL, out);
  for (size_t i = 0; i < count; i++) {
    const Regression *regression = &decision->regressions.items[i];
    put_test(regression->name, gate_print_title(report, regression),
             gate_print_story(report, regression), out);
  }
  text_printf(
      out,
      "    <system-out>%" PRIu64 " cases, %" PRIu64
      " judged, %zu known failures, %zu fixed</system-out>\n  </testsuite>\n</testsuites>\n",
      report->today->cases, report->today->judged, decision->known, decision->fixed.count);
}
