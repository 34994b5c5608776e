#!/bin/sh
# Stands for a better compiler: splits slots before it runs what it is asked to.
mlir-opt --sroa | mlir-opt "$@"
