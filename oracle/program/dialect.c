#include "oracle/program/dialect.h"

#include <string.h>

const OpDef *dialect_find_op(const Dialect *dialects, const char *name) {
  for (; dialects->ops; dialects++)
    for (const OpDef *row = dialects->ops; row->name; row++)
      if (string_equal(row->name, name))
        return row;
  return NULL;
}

const OpDef *dialect_find_function(const Dialect *dialects, const char *name) {
  size_t length = strlen(name);
  for (; dialects->ops; dialects++)
    for (const OpDef *row = dialects->ops; row->name; row++)
      if (row->name[0] == '@' && strcspn(row->name + 1, "(") == length &&
          memcmp(row->name + 1, name, length) == 0)
        return row;
  return NULL;
}
