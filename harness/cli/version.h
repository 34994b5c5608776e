// slotsmith's own version. make reads it here too.
#ifndef HARNESS_CLI_VERSION_H
#define HARNESS_CLI_VERSION_H

#define SLOTSMITH_VERSION "0.4.0"

#endif
