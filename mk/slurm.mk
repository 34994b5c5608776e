# Not part of `make test`: it installs and starts daemons.
.PHONY: test-slurm

test-slurm: $(BUILD)/slotsmith ## run ci/slurm on a single-node Slurm of its own
	$(Q)LLVM_CONFIG='$(LLVM_CONFIG)' scripts/setup.sh slurm
	$(Q)tests/slurm/run.sh '$(abspath $<)'
