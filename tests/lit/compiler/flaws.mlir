// pipeline: mem2reg
// DEFINE: %{check} = %slotsmith check %s --opt %S/Inputs/fake-opt.sh --opt-arg

// What is no such tool is refused at once.
// RUN: %exits 2 %slotsmith check %s --opt %t.absent 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: cannot run {{.*}}absent: No such file
// RUN: %exits 2 %slotsmith check %s --opt true 2>&1 | FileCheck %s --check-prefix=MUTE
// MUTE: --opt needs a tool that works like mlir-opt{{.*}}true prints nothing
// RUN: %exits 2 %slotsmith check %s --opt %S/Inputs/asleep.sh --cpu-limit 10ms 2>&1 | FileCheck %s --check-prefix=ASLEEP
// ASLEEP: --opt needs a tool{{.*}}passes its time limit
// RUN: %exits 2 %slotsmith check %s --opt-arg x 2>&1 | FileCheck %s --check-prefix=ALONE
// ALONE: --opt-arg needs --opt

// RUN: %exits 1 %{check} sleeps --cpu-limit 300ms | FileCheck %s --check-prefix=HANG
// RUN: %exits 1 %{check} spins --cpu-limit 300ms | FileCheck %s --check-prefix=HANG
// HANG: @seven: hang in mem2reg: {{.*}} exceeds 0.3 s
// RUN: %exits 1 %{check} floods | FileCheck %s --check-prefix=FLOOD
// RUN: %exits 1 %{check} floods-errors | FileCheck %s --check-prefix=FLOOD
// FLOOD: hang in mem2reg: {{.*}} passes its output limit
// RUN: %exits 1 %{check} crashes | FileCheck %s --check-prefix=CRASH
// CRASH: crash in mem2reg: {{.*}} dies with signal 11
// RUN: %exits 3 %{check} declines | FileCheck %s --check-prefix=DECLINED
// DECLINED: declined in mem2reg: {{.*}}not today
// RUN: %exits 3 %{check} babbles | FileCheck %s --check-prefix=GARBAGE
// RUN: %exits 3 %{check} is-silent | FileCheck %s --check-prefix=GARBAGE
// GARBAGE: unsupported: the linked MLIR cannot read the output of

// A difference that shows with no pass too is no pass's fault.
// RUN: %exits 1 %{check} miscompiles | FileCheck %s --check-prefix=WRONG
// WRONG: miscompile in mem2reg: result 0: expected 7, got 8
// RUN: %exits 3 %{check} misreads | FileCheck %s --check-prefix=MISREAD
// MISREAD: unsupported: even with no pass, {{.*}} does not give the same program back

// No child outlives its tool, even in another session, or when slotsmith is killed.
// RUN: rm -f %t.pid && env LITTER=%t.pid %{check} litters
// RUN: xargs -I PID test ! -e /proc/PID < %t.pid
// RUN: env LITTER=%t.pid %S/Inputs/kill-midway.sh INT %{check} litters-and-sleeps
// RUN: env LITTER=%t.pid %S/Inputs/kill-midway.sh KILL %{check} litters-and-sleeps

func.func @seven() -> i32 {
  %seven = arith.constant 7 : i32
  %slot = memref.alloca() : memref<i32>
  memref.store %seven, %slot[] : memref<i32>
  %value = memref.load %slot[] : memref<i32>
  return %value : i32
}
