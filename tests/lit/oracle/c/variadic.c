// Variadic functions with a body, and aliases.
// RUN: %judge %s %t | FileCheck %s
// CHECK: "function":"answer","verdict":"ok"
#include <stdarg.h>

typedef struct {
  long parts[3];
} Large;

static int take(const char *kinds, va_list list) {
  int sum = 0;
  for (; *kinds; kinds++)
    sum = sum * 3 + (*kinds == 'i'   ? va_arg(list, int)
                     : *kinds == 'd' ? (int)va_arg(list, double)
                     : *kinds == 'p' ? *va_arg(list, int *)
                                     : (int)va_arg(list, Large).parts[2]);
  return sum;
}

int twice(const char *kinds, ...) {
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  int sum = take(kinds, list) + take(kinds, copy);
  va_end(copy);
  va_end(list);
  return sum;
}

int cell = 9;
extern int same_cell __attribute__((alias("cell")));
int again(const char *kinds, ...) __attribute__((alias("twice")));

int answer(void) {
  same_cell++;
  return again("idpLi", 5, 2.5, &cell, (Large){{1, 2, 3}}, -4) + twice("");
}
