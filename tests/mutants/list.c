// Prints the table of faults for scripts: name, kind, profiles, control and summary, between tabs.
#include "tests/mutants/faults.h"

#include <stdio.h>

static const char *kind_of(const Fault *fault) {
  if (fault->flaw == FLAW_NONE)
    return "control";
  return fault->only_if ? "rare" : "common";
}

int main(void) {
  for (const Fault *fault = faults; fault < faults + fault_count; fault++)
    printf("%s\t%s\t%s\t%s\t%s\n", fault->name, kind_of(fault), fault->profile,
           faults[fault->host].name, fault->summary);
  return fflush(stdout) != 0;
}
