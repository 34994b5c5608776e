#include "harness/campaign/progress_line.h"

#include "support/text.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double live_period = 0.2, plain_period = 10;

ProgressLine progress_line_start(void) {
  const char *terminal = getenv("TERM");
  return (ProgressLine){.live =
                            isatty(STDERR_FILENO) && !(terminal && string_equal(terminal, "dumb"))};
}

bool progress_line_is_due(const ProgressLine *line, double seconds) {
  return seconds - line->last >= (line->live ? live_period : plain_period);
}

// A line that wrapped could not be erased.
static int terminal_width(void) {
  struct winsize size;
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

void progress_line_draw(ProgressLine *line, double seconds, const char *text) {
  if (line->live)
    fprintf(stderr, "\r%.*s\033[K", terminal_width() - 1, text);
  else
    fprintf(stderr, "%s\n", text);
  line->last = seconds;
  line->drawn = line->live;
}

void progress_line_erase(ProgressLine *line) {
  if (line->drawn)
    fputs("\r\033[K", stderr);
  line->drawn = false;
}
