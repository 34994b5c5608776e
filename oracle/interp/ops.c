#include "oracle/interp/ops.h"

#include <string.h>

#define LIST_OP_TABLE(name) name##_ops,
static const OpDef *const tables[] = {OP_TABLES(LIST_OP_TABLE)};

const OpDef *ops_find(const char *name) {
  for (size_t i = 0; i < COUNT_OF(tables); i++)
    for (const OpDef *row = tables[i]; row->name; row++)
      if (string_equal(row->name, name))
        return row;
  return NULL;
}

const OpDef *ops_find_function(const char *name) {
  size_t length = strlen(name);
  for (size_t i = 0; i < COUNT_OF(tables); i++)
    for (const OpDef *row = tables[i]; row->name; row++)
      if (row->name[0] == '@' && strcspn(row->name + 1, "(") == length &&
          memcmp(row->name + 1, name, length) == 0)
        return row;
  return NULL;
}

const OpDef *ops_table(size_t index) {
  return index < COUNT_OF(tables) ? tables[index] : NULL;
}
