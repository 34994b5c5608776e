// The Levinson-Durbin recursion as Polygeist writes it: scalars in rank-0 allocas, a symbolic size.
// @main solves the system for r[i] = 1 / (i + 2) on 2,000 elements, and sums the solution.
// pipeline: affine-scalrep
// verdict: ok
// leaves: 12 affine.load, 12 affine.store
// returns: -0.7834678032865553
func.func @durbin(%n: i32, %r: memref<2000xf64>, %y: memref<2000xf64>) {
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %size = arith.index_cast %n : i32 to index
  %undef = llvm.mlir.undef : f64
  %sum = memref.alloca() : memref<f64>
  affine.store %undef, %sum[] : memref<f64>
  %beta = memref.alloca() : memref<f64>
  affine.store %undef, %beta[] : memref<f64>
  %alpha = memref.alloca() : memref<f64>
  affine.store %undef, %alpha[] : memref<f64>
  %z = memref.alloca() : memref<2000xf64>
  %r0 = affine.load %r[0] : memref<2000xf64>
  %first = arith.negf %r0 : f64
  affine.store %first, %y[0] : memref<2000xf64>
  affine.store %one, %beta[] : memref<f64>
  affine.store %first, %alpha[] : memref<f64>
  affine.for %k = 1 to %size {
    %a = affine.load %alpha[] : memref<f64>
    %square = arith.mulf %a, %a : f64
    %factor = arith.subf %one, %square : f64
    %b = affine.load %beta[] : memref<f64>
    %scaled = arith.mulf %factor, %b : f64
    affine.store %scaled, %beta[] : memref<f64>
    affine.store %zero, %sum[] : memref<f64>
    affine.for %i = 0 to affine_map<(d0) -> (d0)>(%k) {
      %left = affine.load %r[%k - %i - 1] : memref<2000xf64>
      %right = affine.load %y[%i] : memref<2000xf64>
      %product = arith.mulf %left, %right : f64
      %old = affine.load %sum[] : memref<f64>
      %new = arith.addf %old, %product : f64
      affine.store %new, %sum[] : memref<f64>
    }
    %rk = affine.load %r[%k] : memref<2000xf64>
    %s = affine.load %sum[] : memref<f64>
    %total = arith.addf %rk, %s : f64
    %negated = arith.negf %total : f64
    %divisor = affine.load %beta[] : memref<f64>
    %reflection = arith.divf %negated, %divisor : f64
    affine.store %reflection, %alpha[] : memref<f64>
    affine.for %i = 0 to affine_map<(d0) -> (d0)>(%k) {
      %own = affine.load %y[%i] : memref<2000xf64>
      %weight = affine.load %alpha[] : memref<f64>
      %mirror = affine.load %y[%k - %i - 1] : memref<2000xf64>
      %product = arith.mulf %weight, %mirror : f64
      %new = arith.addf %own, %product : f64
      affine.store %new, %z[%i] : memref<2000xf64>
    }
    affine.for %i = 0 to affine_map<(d0) -> (d0)>(%k) {
      %new = affine.load %z[%i] : memref<2000xf64>
      affine.store %new, %y[%i] : memref<2000xf64>
    }
    %last = affine.load %alpha[] : memref<f64>
    affine.store %last, %y[%k] : memref<2000xf64>
  }
  return
}

func.func @main() -> f64 {
  %n = arith.constant 2000 : i32
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %r = memref.alloca() : memref<2000xf64>
  %y = memref.alloca() : memref<2000xf64>
  affine.for %i = 0 to 2000 {
    %lag = affine.apply affine_map<(d0) -> (d0 + 2)>(%i)
    %integer = arith.index_cast %lag : index to i32
    %real = arith.sitofp %integer : i32 to f64
    %value = arith.divf %one, %real : f64
    affine.store %value, %r[%i] : memref<2000xf64>
  }
  call @durbin(%n, %r, %y) : (i32, memref<2000xf64>, memref<2000xf64>) -> ()
  %total = affine.for %i = 0 to 2000 iter_args(%sum = %zero) -> f64 {
    %value = affine.load %y[%i] : memref<2000xf64>
    %next = arith.addf %sum, %value : f64
    affine.yield %next : f64
  }
  return %total : f64
}
