// Progress on standard error: one live line on a terminal, and otherwise a line now and then.
#ifndef HARNESS_CAMPAIGN_PROGRESS_LINE_H
#define HARNESS_CAMPAIGN_PROGRESS_LINE_H

#include <stdbool.h>

typedef struct {
  bool live, drawn;
  double last; // in seconds from the start, as are the times below
} ProgressLine;

ProgressLine progress_line_start(void);
bool progress_line_is_due(const ProgressLine *line, double seconds);
void progress_line_draw(ProgressLine *line, double seconds, const char *text);
// Call before printing anything else.
void progress_line_erase(ProgressLine *line);

#endif
