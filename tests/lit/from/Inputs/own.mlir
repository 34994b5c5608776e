// pipeline: mem2reg
func.func @sum(%a: index, %b: index) -> index {
  %m = memref.alloca() : memref<index>
  %s = own.add %a, %b : index, index -> index
  memref.store %s, %m[] : memref<index>
  %r = memref.load %m[] : memref<index>
  return %r : index
}
