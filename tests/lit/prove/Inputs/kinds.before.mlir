func.func private @ask() -> i32

func.func @counted(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %c0) -> index {
    %t = arith.addi %s, %c1 : index
    scf.yield %t : index
  }
  return %sum : index
}

func.func @short(%k: i3) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.index_castui %k : i3 to index
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %c0) -> index {
    %t = arith.addi %s, %c1 : index
    scf.yield %t : index
  }
  return %sum : index
}

func.func @undefined(%a: i32) -> i32 {
  %zero = arith.subi %a, %a : i32
  %q = arith.divui %a, %zero : i32
  return %q : i32
}

func.func @seldom_defined(%a: i32) -> i32 {
  %k = arith.constant 40503 : i32
  %t = arith.constant 123456789 : i32
  %p = arith.muli %a, %k : i32
  %c = arith.cmpi eq, %p, %t : i32
  %d = arith.extui %c : i1 to i32
  %q = arith.divui %a, %d : i32
  return %q : i32
}

func.func @not_encoded(%a: f32, %n: i32) -> f32 {
  %p = math.fpowi %a, %n : f32, i32
  return %p : f32
}

func.func @endless(%a: i32) -> i32 {
  return %a : i32
}

func.func @rounds(%a: f16) -> i1 {
  %k = arith.constant 1.2345e+02 : f16
  %t = arith.constant 7.77e+02 : f16
  %p = arith.addf %a, %k : f16
  %c = arith.cmpf oeq, %p, %t : f16
  return %c : i1
}

func.func @outside(%m: memref<64xi32>) -> i1 {
  %c40 = arith.constant 40 : index
  %k = arith.constant 40503 : i32
  %t = arith.constant 123456789 : i32
  %held = memref.load %m[%c40] : memref<64xi32>
  %told = func.call @ask() : () -> i32
  %p = arith.muli %held, %k : i32
  %q = arith.xori %p, %told : i32
  %c = arith.cmpi eq, %q, %t : i32
  %d = arith.cmpi eq, %p, %t : i32
  %both = arith.andi %c, %d : i1
  return %both : i1
}
