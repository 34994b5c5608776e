// What a pass may use before it counts as a hang.
#ifndef SUPPORT_LIMITS_H
#define SUPPORT_LIMITS_H

#include <stdint.h>

// For one phase of one case. The parser is exempt, and so is the oracle, which has its own limits.
typedef struct {
  double cpu_seconds;
  uint64_t megabytes; // resident, of the whole process
} Limits;
#define DEFAULT_CPU_SECONDS 10
#define DEFAULT_MEGABYTES 2048

typedef enum { EXCEEDED_NOTHING, EXCEEDED_TIME, EXCEEDED_MEMORY, EXCEEDED_OUTPUT } Exceeded;

// Zero stands for the default.
static inline Limits limits_or_default(Limits limits) {
  return (Limits){limits.cpu_seconds > 0 ? limits.cpu_seconds : DEFAULT_CPU_SECONDS,
                  limits.megabytes ? limits.megabytes : DEFAULT_MEGABYTES};
}

#endif
