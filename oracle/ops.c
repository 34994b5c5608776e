#include "oracle/ops.h"

#define LIST_OP_TABLE(name) name##_ops,
static const OpDef *const tables[] = {OP_TABLES(LIST_OP_TABLE)};

const OpDef *ops_find(const char *name) {
  for (size_t i = 0; i < COUNT_OF(tables); i++)
    for (const OpDef *row = tables[i]; row->name; row++)
      if (string_equal(row->name, name))
        return row;
  return NULL;
}
