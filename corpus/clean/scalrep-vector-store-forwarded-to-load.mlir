// A vector store reaches a load of the same vector at the same place, which must be forwarded.
// The load of another shape must stay.
// pipeline: affine-scalrep
// verdict: ok
// leaves: 1 affine.vector_load, 1 affine.vector_store
func.func @forward(%buffer: memref<16xf32>, %value: vector<4xf32>) -> (vector<4xf32>, vector<2xf32>) {
  affine.vector_store %value, %buffer[4] : memref<16xf32>, vector<4xf32>
  %same = affine.vector_load %buffer[4] : memref<16xf32>, vector<4xf32>
  %narrow = affine.vector_load %buffer[4] : memref<16xf32>, vector<2xf32>
  return %same, %narrow : vector<4xf32>, vector<2xf32>
}
