// Follows one run and sums up its dependences. Its size grows with the memory, not with the steps.
#ifndef ORACLE_INTERP_DEPENDENCE_LOG_H
#define ORACLE_INTERP_DEPENDENCE_LOG_H

#include "oracle/interp/memory.h"
#include "oracle/program/dependence.h"

typedef struct DependenceLog DependenceLog;

// It adds to `found`, which must start empty.
DependenceLog *dependence_log_create(const Program *program, Dependences *found);
void dependence_log_destroy(DependenceLog *log);
// Runs the instruction.
void dependence_log_step(DependenceLog *log, Machine *machine, const Instr *instr);
void dependence_log_access(DependenceLog *log, const Machine *machine, uint32_t object,
                           uint64_t offset, uint64_t size, Access access);

#endif
