// The files of an export.
#ifndef HARNESS_EXPORT_FOLDER_H
#define HARNESS_EXPORT_FOLDER_H

#include "harness/export/export.h"

// Ends the process if an export could overwrite something there without `force`.
void folder_check(const char *folder, bool force);
// Creates the folder if need be, and lists the files on standard output. Files of an earlier export
// that this one lacks are removed.
void folder_write(const char *folder, const Export *export);

#endif
