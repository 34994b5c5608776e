// cmocka, after the headers that it needs.
#ifndef TESTS_UNIT_UNIT_H
#define TESTS_UNIT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// Defines a test that needs no fixture.
#define TEST(name) static void name(void **state __attribute__((unused)))

#endif
