#include "oracle/program/dialect.h"

#include <string.h>

const OpDef *dialect_find_op(const Dialect *dialects, const char *name) {
  for (; dialects->ops; dialects++)
    for (const OpDef *row = dialects->ops; row->name; row++)
      if (string_equal(row->name, name))
        return row;
  return NULL;
}

static const OpDef *find_function(const Dialect *dialects, const char *name, size_t length) {
  for (; dialects->ops; dialects++)
    for (const OpDef *row = dialects->ops; row->name; row++)
      if (row->name[0] == '@' && strcspn(row->name + 1, "(") == length &&
          memcmp(row->name + 1, name, length) == 0)
        return row;
  return NULL;
}

// The GPU libraries have libm's functions as __ocml_cos_f32 and __nv_cosf.
const OpDef *dialect_find_function(const Dialect *dialects, const char *name) {
  const char *width = string_starts_with(name, "__ocml_") ? strrchr(name, '_') : NULL;
  if (width && width > name + strlen("__ocml_") && width[1] == 'f') {
    name += strlen("__ocml_");
    return find_function(dialects, name, (size_t)(width - name));
  }
  name += string_starts_with(name, "__nv_") ? strlen("__nv_") : 0;
  return find_function(dialects, name, strlen(name));
}
