#include "harness/cli/print_deps.h"

#include "support/json.h"

#include <inttypes.h>
#include <string.h>

enum { WRITE, READ, MEMORY, COUNT, DISTANCE, CHANGE, COLUMNS };

static const Dependence *either(const DepsRow *row) {
  return row->before ? row->before : row->after;
}

static const char *change_of(const DepsRow *row) {
  if (!row->before || !row->after)
    return row->before ? "gone" : "new";
  bool same = row->before->count == row->after->count &&
              row->before->distance_count == row->after->distance_count;
  for (unsigned i = 0; same && i < row->before->distance_count; i++)
    same = row->before->distances[i].least == row->after->distances[i].least &&
           row->before->distances[i].most == row->after->distances[i].most;
  return same ? "same" : "changed";
}

static void put_statement(const Statement *statement, Text *out) {
  text_puts(out, statement->op ? statement->op : "(no write)");
  if (statement->line)
    text_printf(out, " %u:%u", statement->line, statement->column);
}

static void put_distances(const Dependence *dependence, Text *out) {
  for (unsigned i = 0; i < dependence->distance_count; i++) {
    const Distance *distance = &dependence->distances[i];
    text_printf(out, "%s%" PRId64, i ? ", " : "(", distance->least);
    if (distance->most != distance->least)
      text_printf(out, "..%" PRId64, distance->most);
  }
  text_puts(out, dependence->distance_count ? ")" : "-");
}

static void put_change(const DepsRow *row, Text *out) {
  if (!string_equal(change_of(row), "changed")) {
    text_puts(out, change_of(row));
    return;
  }
  text_printf(out, "now %" PRIu64 " ", row->after->count);
  put_distances(row->after, out);
}

static void fill_cells(const DepsRow *row, Text *cells) {
  const Dependence *dependence = either(row);
  put_statement(&dependence->write, &cells[WRITE]);
  put_statement(&dependence->read, &cells[READ]);
  text_printf(&cells[MEMORY], "%s%s", dependence->memory,
              dependence->is_in_others ? " and others" : "");
  text_printf(&cells[COUNT], "%" PRIu64, dependence->count);
  put_distances(dependence, &cells[DISTANCE]);
  put_change(row, &cells[CHANGE]);
}

static void print_table(const DepsReport *report) {
  static const char *const headings[COLUMNS] = {"write", "read",     "memory",
                                                "count", "distance", "after"};
  size_t count = (report->rows.count + 1) * COLUMNS, widths[COLUMNS] = {0};
  size_t last = report->pipeline ? CHANGE : DISTANCE;
  Text *cells = xcalloc(count, sizeof *cells);
  for (size_t i = 0; i < COLUMNS; i++)
    text_puts(&cells[i], headings[i]);
  for (size_t i = 0; i < report->rows.count; i++)
    fill_cells(&report->rows.items[i], &cells[(i + 1) * COLUMNS]);
  for (size_t i = 0; i < count; i++)
    if (cells[i].length > widths[i % COLUMNS])
      widths[i % COLUMNS] = cells[i].length;
  for (size_t i = 0; i < count; text_free(&cells[i++])) {
    size_t column = i % COLUMNS;
    int width = column == last ? 0 : (int)widths[column];
    if (column <= last)
      printf("  %*s%s", column == COUNT ? width : -width, text_string(&cells[i]),
             column == last ? "\n" : "");
  }
  free(cells);
}

static void put_alloca(const DepsAlloca *slot, Text *out) {
  put_statement(&slot->slot, out);
  text_printf(out, ", of %s: %s", slot->type,
              slot->is_gone   ? "gone"
              : slot->blocker ? slot->blocker
                              : "nothing is known to block it");
  if (!slot->culprit.op)
    return;
  text_puts(out, ": ");
  put_statement(&slot->culprit, out);
}

void print_deps_text(const DepsReport *report) {
  printf("%s: @%s", report->path, report->function);
  if (report->pipeline)
    printf(", before and after %s", report->pipeline);
  puts(report->rows.count ? "" : ": nothing is read");
  if (report->rows.count)
    print_table(report);
  size_t left = 0;
  Text lines = {0};
  for (size_t i = 0; i < report->allocas.count; i++) {
    left += !report->allocas.items[i].is_gone;
    text_puts(&lines, "  ");
    put_alloca(&report->allocas.items[i], &lines);
    text_putc(&lines, '\n');
  }
  printf("allocas left: %zu\n%s", left, text_string(&lines));
  text_free(&lines);
}

static void json_statement(Text *out, const char *key, const Statement *statement) {
  if (!statement->op) {
    json_string(out, key, NULL);
    return;
  }
  json_open(out, key, '{');
  json_string(out, "op", statement->op);
  json_number(out, "line", statement->line);
  json_number(out, "column", statement->column);
  json_close(out, '}');
}

static void json_figures(Text *out, const Dependence *dependence) {
  json_number(out, "count", dependence ? dependence->count : 0);
  json_open(out, "distances", '[');
  for (unsigned i = 0; dependence && i < dependence->distance_count; i++) {
    json_open(out, NULL, '{');
    json_number(out, "loop", dependence->distances[i].loop);
    json_integer(out, "min", dependence->distances[i].least);
    json_integer(out, "max", dependence->distances[i].most);
    json_close(out, '}');
  }
  json_close(out, ']');
}

static Text begin_line(const DepsReport *report, const char *kind) {
  Text line = {0};
  json_open(&line, NULL, '{');
  json_string(&line, "kind", kind);
  json_string(&line, "file", report->path);
  json_string(&line, "function", report->function);
  return line;
}

void print_deps_json(const DepsReport *report) {
  for (size_t i = 0; i < report->rows.count; i++) {
    const DepsRow *row = &report->rows.items[i];
    Text line = begin_line(report, "dependence");
    json_statement(&line, "write", &either(row)->write);
    json_statement(&line, "read", &either(row)->read);
    json_string(&line, "memory", either(row)->memory);
    json_figures(&line, row->before);
    if (report->pipeline) {
      json_string(&line, "change", change_of(row));
      json_open(&line, "after", '{');
      json_figures(&line, row->after);
      json_close(&line, '}');
    }
    json_print_line(&line);
  }
  for (size_t i = 0; i < report->allocas.count; i++) {
    const DepsAlloca *slot = &report->allocas.items[i];
    Text line = begin_line(report, "alloca");
    json_statement(&line, "alloca", &slot->slot);
    json_string(&line, "type", slot->type);
    json_bool(&line, "left", !slot->is_gone);
    json_string(&line, "blocker", slot->blocker);
    json_statement(&line, "blocked_by", &slot->culprit);
    json_print_line(&line);
  }
}

// Prints the text as a string of Graphviz, and clears it.
static void print_quoted(Text *text) {
  putchar('"');
  for (const char *at = text_string(text); *at; at++) {
    if (*at == '\n' || *at == '&')
      fputs(*at == '&' ? "&amp;" : "\\n", stdout);
    else
      printf("%s%c", strchr("\"\\", *at) ? "\\" : "", *at);
  }
  putchar('"');
  text_clear(text);
}

static void print_edge(const DepsReport *report, const DepsRow *row, Text *text) {
  const Dependence *dependence = either(row);
  const char *change = report->pipeline ? change_of(row) : "same";
  fputs("  ", stdout);
  if (dependence->write.op)
    put_statement(&dependence->write, text);
  else
    text_printf(text, "%s, not written", dependence->memory);
  print_quoted(text);
  fputs(" -> ", stdout);
  put_statement(&dependence->read, text);
  print_quoted(text);
  fputs(" [label=", stdout);
  text_printf(text, "%" PRIu64 " ", dependence->count);
  put_distances(dependence, text);
  if (!string_equal(change, "same")) {
    text_putc(text, '\n');
    put_change(row, text);
  }
  print_quoted(text);
  puts(string_equal(change, "same")   ? "];"
       : string_equal(change, "gone") ? ", style=dashed, color=gray];"
                                      : ", color=red];");
}

void print_deps_dot(const DepsReport *report) {
  Text text = {0};
  text_puts(&text, report->function);
  fputs("digraph ", stdout);
  print_quoted(&text);
  puts(" {\n  node [shape=box];");
  for (size_t i = 0; i < report->rows.count; i++)
    print_edge(report, &report->rows.items[i], &text);
  for (size_t i = 0; i < report->allocas.count; i++) {
    if (report->allocas.items[i].is_gone)
      continue;
    put_alloca(&report->allocas.items[i], &text);
    fputs("  ", stdout);
    print_quoted(&text);
    puts(" [shape=note];");
  }
  puts("}");
  text_free(&text);
}
