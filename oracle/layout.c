#include "oracle/layout.h"

uint64_t layout_integer_align(const Layout *layout, unsigned width) {
  (void)layout;
  return power_of_two_ceiling((width + 7) / 8);
}
