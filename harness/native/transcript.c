#include "harness/native/transcript.h"

#include "harness/native/driver.h"

#include <inttypes.h>
#include <math.h>

enum { QUOTED_BYTES = 100 };

typedef struct {
  const char *native; // the lines still to read; null takes the words from the replica
  bool parted;        // the native run is not where the replica is
  bool whole_words;   // a word that is partly unknown counts as unknown
  Text *out;
} Reader;

static void put_word(const Reader *reader, const Image *image, uint64_t index, uint64_t word) {
  Text *out = reader->out;
  uint64_t known = image_word(image, image->known, index);
  if (!known || (reader->whole_words && known != UINT64_MAX >> (64 - 8 * image->unit)))
    text_puts(out, " ?");
  else if (image->is_bf16 && isnan(real_decode(word & known, REAL_BF16)))
    text_puts(out, " nan"); // x86 may carry one from block to block as an f32, and lose its payload
  else if (image->is_real)
    text_printf(out, " 0x%" PRIx64, word & known);
  else
    text_printf(out, " %" PRId64, (int64_t)bits_signed(word & known, 8 * image->unit));
}

static void read_line(Reader *reader, const char *label, const Image *image) {
  const char *at = reader->native;
  reader->parted |= at && !(string_starts_with(at, label) && at[strlen(label)] == ':');
  if (reader->parted)
    return;
  text_printf(reader->out, "%s:", label);
  at = at ? at + strlen(label) + 1 : NULL;
  for (uint64_t i = 0; i < image->size / image->unit && (!at || *at == ' '); i++) {
    char *end = NULL;
    put_word(reader, image, i, at ? strtoull(at, &end, 0) : image_word(image, image->data, i));
    at = end;
  }
  text_putc(reader->out, '\n');
  reader->native = at ? at + (*at == '\n') : NULL;
}

static void read_events(Reader *reader, const RecordedRun *replica) {
  for (size_t i = 0; i < replica->events.count; i++) {
    const RecordedEvent *event = &replica->events.items[i];
    if (event->label)
      read_line(reader, event->label, &(Image){.unit = 1});
    for (size_t j = 0; j < event->value_count; j++)
      read_line(reader, event->values[j].label, &event->values[j].image);
    for (size_t j = 0; j < event->memory_count; j++)
      read_line(reader, event->memories[j].label, &event->memories[j].seen);
  }
}

void transcript_expected(const RecordedRun *replica, Text *out) {
  read_events(&(Reader){.out = out}, replica);
}

static const char *read_lines(const RecordedRun *replica, const char *lines, bool whole_words,
                              Text *out) {
  const char *banner = strstr(lines, DRIVER_BANNER);
  if (!banner)
    return lines;
  Reader reader = {
      .native = banner + strcspn(banner, "\n"), .whole_words = whole_words, .out = out};
  reader.native += *reader.native == '\n';
  read_events(&reader, replica);
  // After anything else, the rest is the tool's report of a crash.
  if (reader.native && string_starts_with(reader.native, DRIVER_STRAY))
    text_printf(out, "%.*s\n", (int)strcspn(reader.native, "\n"), reader.native);
  return reader.native;
}

const char *transcript_read(const RecordedRun *replica, const char *lines, Text *out) {
  return read_lines(replica, lines, false, out);
}

void transcript_pattern(const RecordedRun *replica, const char *lines, Text *out) {
  read_lines(replica, lines, true, out);
}

static void put_rest(const char *name, const char *line, size_t skipped, Text *out) {
  size_t length = strcspn(line, "\n"), label = strcspn(line, ":\n");
  text_printf(out, "%s ", name);
  if (!length) {
    text_puts(out, "nothing more");
    return;
  }
  size_t from = skipped > label + QUOTED_BYTES / 2 ? skipped - QUOTED_BYTES / 2 : 0;
  if (from)
    text_printf(out, "'%.*s: ...", (int)label, line);
  size_t shown = length - from < QUOTED_BYTES ? length - from : QUOTED_BYTES;
  text_printf(out, "%s%.*s%s'", from ? "" : "'", (int)shown, line + from,
              from + shown < length ? "..." : "");
}

void transcript_difference(const char *first_name, const Text *first, const char *second_name,
                           const Text *second, Text *out) {
  const char *a = text_string(first), *b = text_string(second);
  size_t at = 0, line = 0;
  for (; a[at] && a[at] == b[at]; at++)
    line = a[at] == '\n' ? at + 1 : line;
  put_rest(first_name, a + line, at - line, out);
  text_puts(out, ", ");
  put_rest(second_name, b + line, at - line, out);
}
