func.func private @ask() -> i32

func.func @counted(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %sum = arith.maxsi %n, %c0 : index
  return %sum : index
}

func.func @short(%k: i3) -> index {
  %n = arith.index_castui %k : i3 to index
  return %n : index
}

func.func @undefined(%a: i32) -> i32 {
  return %a : i32
}

func.func @seldom_defined(%a: i32) -> i32 {
  return %a : i32
}

func.func @not_encoded(%a: f32, %n: i32) -> f32 {
  %p = math.fpowi %a, %n : f32, i32
  return %p : f32
}

func.func @endless(%a: i32) -> i32 {
  %k = arith.constant 40503 : i32
  %t = arith.constant 123456789 : i32
  %p = arith.muli %a, %k : i32
  %c = arith.cmpi eq, %p, %t : i32
  cf.br ^loop
^loop:
  cf.cond_br %c, ^loop, ^end
^end:
  return %a : i32
}

func.func @rounds(%a: f16) -> i1 {
  %no = arith.constant false
  return %no : i1
}

func.func @outside(%m: memref<64xi32>) -> i1 {
  %told = func.call @ask() : () -> i32
  %no = arith.constant false
  return %no : i1
}
