// The C library on strings and characters.
// RUN: %judge %s %t | FileCheck %s
// CHECK: "function":"answer","verdict":"ok"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int tolower(int), isspace(int);

static unsigned hash(const char *text, unsigned length) {
  unsigned sum = 0;
  for (unsigned i = 0; i < length; i++)
    sum = sum * 31 + tolower(text[i]) + (isspace(text[i]) != 0);
  return sum;
}

int answer(void) {
  char line[32], padded[12], *end;
  unsigned sum = snprintf(line, 8, "%d: %s", -421, "Words");
  strncat(strcat(line, " 2.5e1 "), "0x1fzz", 5);
  char *copy = strdup(line);
  sum += hash(strncpy(padded, strrchr(copy, ' '), sizeof padded), sizeof padded);
  sum = sum * 3 + (int)strtod(strchr(copy, 'W') + 1, &end);
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
  sum = sum * 3 + strtol(end, &end, 0) + atoi(copy) + (end - strstr(copy, "2.5"));
  sum = sum * 3 + strspn(copy, "-1234") + strcspn(copy, "e") + (memchr(copy, 'z', 9) == NULL);
  sum += sprintf(line, "%5.1f", 2.25) + hash(strcpy(copy, line), strnlen(line, 4));
  free(copy);
  return sum % 1000003;
}
