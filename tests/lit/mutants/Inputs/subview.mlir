func.func @test(%buffer: memref<8xi32>) -> i32 {
  %two = arith.constant 2 : index
  %view = memref.subview %buffer[1] [3] [3] : memref<8xi32> to memref<3xi32, strided<[3], offset: 1>>
  %read = memref.load %view[%two] : memref<3xi32, strided<[3], offset: 1>>
  return %read : i32
}
