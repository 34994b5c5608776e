// cmocka, after the headers that it needs.
#ifndef TESTS_UNIT_UNIT_H
#define TESTS_UNIT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

// Defines a test that needs no fixture.
#define TEST(name) static void name(void **state __attribute__((unused)))

// A number from the environment, by which a property test gets another seed or a longer run.
static inline uint64_t unit_setting(const char *name, uint64_t usual) {
  const char *value = getenv(name);
  return value ? strtoull(value, NULL, 10) : usual;
}

#endif
