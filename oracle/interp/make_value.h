// Makes up values of any type, with the buffers behind them.
#ifndef ORACLE_INTERP_MAKE_VALUE_H
#define ORACLE_INTERP_MAKE_VALUE_H

#include "oracle/interp/user_arguments.h"
#include "oracle/interp/view.h"
#include "oracle/program/dialect.h"

typedef enum { STYLE_PLAIN, STYLE_BOUNDARY, STYLE_VARIED, STYLE_RANDOM, STYLE_COUNT } Style;

// The state for one argument, or for one result of an external function.
struct InputMaker {
  Machine *machine;
  const Input *input;
  Rng rng;
  Style style;
  uint32_t argument;
  UserArgument given;
  uint32_t numbers, buffers; // made so far
  unsigned indirection;
};

// Random, unless the user or the search chose the value.
Cell make_number(InputMaker *maker, const Type *scalar);
void make_value(InputMaker *maker, const Type *type, Cell *cells);
// Sizes, strides and an offset that fit the memref type and, where that can be had, do not overlap.
View make_view(InputMaker *maker, const Type *memref);
// The size of each of so many dimensions that a type leaves open.
int64_t make_extent(const InputMaker *maker, unsigned open_dimensions);
// Whether a pointer with an `element` is to be null, and otherwise how many elements it gets.
bool make_is_null(InputMaker *maker, const Type *pointer);
uint64_t make_pointee_count(InputMaker *maker, const Type *pointer);
// Whether the type leaves open how many elements a pointer reaches.
bool make_is_open(const Type *pointer);
// `owner` is the memref or pointer type.
Cell make_buffer(InputMaker *maker, const Type *owner, uint64_t count);

#endif
