// The text of an upstream issue, in GitHub's Markdown.
#include "harness/compiler/compiler.h"
#include "harness/export/export.h"
#include "triage/group/title.h"
#include "triage/store/suspects.h"

#include <string.h>

enum { QUOTED_LINES = 15, TITLE_BYTES = 110 };

// A fence or span must have more backticks than any run inside it.
static void put_backticks(const char *content, size_t least, Text *out) {
  for (const char *at = content; (at = strchr(at, '`')); at += strspn(at, "`"))
    least = strspn(at, "`") >= least ? strspn(at, "`") + 1 : least;
  while (least--)
    text_putc(out, '`');
}

// Quotes at most `most` lines, or all when that is 0.
static void put_block(const char *language, const char *content, size_t most, Text *out) {
  put_backticks(content, 3, out);
  text_printf(out, "%s\n", language);
  const char *line = content;
  for (size_t count = 0; line[strspn(line, "\n")] && (!most || count < most); count++) {
    size_t length = strcspn(line, "\n");
    text_printf(out, "%.*s\n", (int)length, line);
    line += length + (line[length] == '\n');
  }
  if (line[strspn(line, "\n")])
    text_puts(out, "[...]\n");
  put_backticks(content, 3, out);
  text_puts(out, "\n\n");
}

static void put_span(const char *content, Text *out) {
  const char *padding = strchr(content, '`') ? " " : "";
  put_backticks(content, 1, out);
  text_printf(out, "%s%s%s", padding, content, padding);
  put_backticks(content, 1, out);
}

static void put_title(const Export *export, Text *out) {
  const Outcome *outcome = export->outcome;
  const char *verb = outcome->verdict == VERDICT_MISCOMPILE   ? "miscompiles"
                     : outcome->verdict == VERDICT_INVALID_IR ? "produces invalid IR"
                     : outcome->verdict == VERDICT_HANG       ? "hangs"
                                                              : "crashes";
  text_printf(out, "# [%s] ", string_starts_with(export->tool, "fir") ? "flang" : "mlir");
  put_span(outcome->pass.length ? text_string(&outcome->pass) : export->pipeline, out);
  text_printf(out, " %s", verb);
  Text title = {0};
  Evidence evidence = outcome_evidence(outcome);
  title_of_failure(&evidence, &title);
  const char *gist = text_string(&title);
  size_t length = strlen(gist);
  if (length > TITLE_BYTES)
    for (length = TITLE_BYTES; length && gist[length] != ' ';)
      length--;
  text_puts(out, length ? ": " : "");
  for (size_t i = 0; i < length; i++)
    text_printf(out, "%s%c", strchr("\\`*_<[&", gist[i]) ? "\\" : "", gist[i]);
  text_puts(out, length && gist[length] ? " ...\n\n" : "\n\n");
  text_free(&title);
}

void export_add_build(Export *export, const char *compiler, Verdict verdict) {
  for (size_t i = 0; i < export->builds.count; i++)
    if (string_equal(export->builds.items[i].compiler, compiler))
      return;
  LIST_PUSH(export->builds, (BuildResult){.compiler = compiler, .verdict = verdict});
}

static void put_builds(const Export *export, Text *out) {
  text_puts(out, "**Builds tried:**\n\n");
  for (size_t i = 0; i < export->builds.count; i++) {
    const BuildResult *build = &export->builds.items[i];
    text_printf(out, "- %s on ",
                verdict_is_finding(build->verdict) ? "Fails"
                : build->verdict == VERDICT_OK     ? "Passes"
                                                   : "Not judged");
    put_span(build->compiler, out);
    text_printf(out, build->verdict == VERDICT_OK ? "\n" : " (%s)\n", verdict_name(build->verdict));
  }
  Text link = {0};
  if (export_put_explorer_link(export, &link))
    text_printf(out, "\n[Try it on trunk in Compiler Explorer](%s)\n", text_string(&link));
  text_free(&link);
  text_putc(out, '\n');
}

static void put_suspects(const Export *export, Text *out) {
  if (!export->suspects || !*export->suspects)
    return;
  text_puts(out, "**Suspects**, found by experiment and not by reading the code:\n\n");
  Arena arena = {0};
  const char *list = export->suspects;
  for (Suspect suspect; suspects_next(&list, &arena, &suspect);) {
    text_puts(out, "- ");
    put_span(suspect.name, out);
    text_printf(out, ": %s\n", suspect.reason);
  }
  text_putc(out, '\n');
  arena_free(&arena);
}

static void put_miscompile(const Export *export, Text *out) {
  text_puts(out, "**Expected against actual**, for ");
  put_span(text_string(&export->outcome->function), out);
  text_puts(out, " (line numbers are those of `" EXPORT_INPUT "`):\n\n");
  put_block("", text_string(&export->outcome->witness), 0, out);
  if (!export->right)
    return;
  text_puts(out, "<details><summary>Native runs</summary>\n\n`" EXPORT_MAIN
                 "` (attached) is the input with a `@main` that calls it and prints what it "
                 "computes. Without the passes:\n\n");
  put_block("sh", export->run_before, 0, out);
  put_block("", export->right, QUOTED_LINES, out);
  text_puts(out, "With them:\n\n");
  put_block("sh", export->run_after, 0, out);
  put_block("", export->wrong, QUOTED_LINES, out);
  text_puts(out, "</details>\n\n");
}

static void put_failure(const Export *export, Text *out) {
  text_puts(out, "**Expected:** valid IR, or a diagnostic.\n\n**Actual:** ");
  put_span(text_string(&export->outcome->detail), out);
  text_puts(out, "\n\n");
  // The tool's own stack dump has no names here, and the linked MLIR's has.
  bool is_dump = export->errors && strstr(export->errors, "Stack dump");
  const char *evidence = export->errors && *export->errors && !is_dump
                             ? export->errors
                             : text_string(&export->outcome->witness);
  if (*evidence)
    put_block("", evidence, QUOTED_LINES, out);
}

void export_put_issue(const Export *export, Text *out) {
  put_title(export, out);
  text_printf(out, "**Version:** %s\n\n", compiler_version(export->compiler));
  put_builds(export, out);
  text_puts(out, "**Command:**\n\n");
  put_block("sh", export->command, 0, out);
  text_puts(out, "**Input** (`" EXPORT_INPUT "`):\n\n");
  put_block("mlir", text_string(&export->input), 0, out);
  if (export->output) {
    text_puts(out, "**Actual output:**\n\n");
    put_block("mlir", export->output, 0, out);
  }
  (export->outcome->verdict == VERDICT_MISCOMPILE ? put_miscompile : put_failure)(export, out);
  if (export->remark)
    text_printf(out, "%s\n\n", export->remark);
  put_suspects(export, out);
  text_printf(out,
              "Found by the fuzzer slotsmith, which also drafted this text. Its check with the "
              "stock tools says *%s*: ",
              opinion_name(export->confirmation->opinion));
  put_span(text_string(&export->confirmation->detail), out);
  text_puts(out, "\n\n<!-- " EXPORT_POLICY " -->\n");
}
