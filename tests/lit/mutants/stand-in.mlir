// A fault can stand in for a real pass, which then gets the blame.
// RUN: %mutants check %s --pipeline cse,mem2reg
// RUN: env SLOTSMITH_STAND_IN=sroa=past-call %mutants check %s --pipeline cse,mem2reg
// RUN: env SLOTSMITH_STAND_IN=mem2reg=past-call %exits 1 %mutants check %s \
// RUN:   --pipeline 'cse,func.func(mem2reg{region-simplify=false})' | FileCheck %s
// CHECK: @test: miscompile in mem2reg

// The product has neither the faults nor the switch.
// RUN: env SLOTSMITH_STAND_IN=mem2reg=past-call %slotsmith check %s --pipeline mem2reg
// RUN: %exits 2 %slotsmith check %s --pipeline past-call 2>&1 | FileCheck %s --check-prefix=PRODUCT
// PRODUCT: unknown pass 'past-call'

func.func private @touch(memref<i32>)

func.func @test(%value: i32) -> i32 {
  %slot = memref.alloca() : memref<i32>
  memref.store %value, %slot[] : memref<i32>
  call @touch(%slot) : (memref<i32>) -> ()
  %read = memref.load %slot[] : memref<i32>
  return %read : i32
}
