#!/bin/sh
# Leaves fewer accesses, by losing the stores.
grep -v memref.store | mlir-opt "$@"
