// Writes JSON on one line. Commas are inferred from the text so far, so there is no writer state.
#ifndef SUPPORT_JSON_H
#define SUPPORT_JSON_H

#include "support/text.h"

#include <stdint.h>

// In each function the key is null for the outermost value and for an array's element.
void json_open(Text *out, const char *key, char bracket);
void json_close(Text *out, char bracket);
// A null string becomes null. Bytes that are not UTF-8 become U+FFFD.
void json_string(Text *out, const char *key, const char *string);
void json_number(Text *out, const char *key, uint64_t number);
void json_integer(Text *out, const char *key, int64_t number);
// With three decimals.
void json_real(Text *out, const char *key, double number);
void json_bool(Text *out, const char *key, bool value);
// Closes the outermost object, writes it as a line of standard output and frees the text.
void json_print_line(Text *out);

#endif
