#include "triage/store/settings.h"

#include <inttypes.h>

CaseSettings case_settings_override(CaseSettings stored, CaseSettings given) {
  Limits limits = given.limits;
  return (CaseSettings){given.aliasing == ALIASING_AS_STORED ? stored.aliasing : given.aliasing,
                        given.inputs ? given.inputs : stored.inputs,
                        given.fuel ? given.fuel : stored.fuel,
                        {limits.cpu_seconds > 0 ? limits.cpu_seconds : stored.limits.cpu_seconds,
                         limits.megabytes ? limits.megabytes : stored.limits.megabytes}};
}

void case_settings_put_flags(const CaseSettings *settings, Text *out) {
  Limits limits = limits_or_default(settings->limits);
  if (settings->inputs)
    text_printf(out, " --inputs %" PRIu64, settings->inputs);
  if (settings->fuel)
    text_printf(out, " --fuel %" PRIu64, settings->fuel);
  if (settings->aliasing)
    text_printf(out, " --aliasing %s", settings->aliasing == ALIASING_YES ? "yes" : "no");
  if (limits.cpu_seconds != DEFAULT_CPU_SECONDS)
    text_printf(out, " --cpu-limit %.9gs", limits.cpu_seconds);
  if (limits.megabytes != DEFAULT_MEGABYTES)
    text_printf(out, " --memory-limit %" PRIu64, limits.megabytes);
}
