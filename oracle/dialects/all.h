// Every dialect that the oracle knows.
#ifndef ORACLE_DIALECTS_ALL_H
#define ORACLE_DIALECTS_ALL_H

#include "oracle/program/dialect.h"

extern const Dialect all_dialects[];

#endif
