# Installs what the goals need, then finds LLVM. llvm-config may not exist when make starts, so its
# answers go into an included file: make rereads itself when that changes, and every object depends
# on it, so another LLVM_CONFIG rebuilds everything.
TOOLCHAIN := build/toolchain.mk

GOALS := $(or $(MAKECMDGOALS),all)
NEEDS := build \
  $(if $(filter setup test test-% $(BUILD)/tests/% $(BUILD)/asan/tests/%,$(GOALS)),test) \
  $(if $(filter setup test test-asan $(BUILD)/asan/%,$(GOALS)),sanitize) \
  $(if $(filter setup lint lint-% format,$(GOALS)),lint)

ifneq ($(filter-out clean help,$(GOALS)),)
include $(TOOLCHAIN)
endif

# `make -n` still remakes included files, and must install nothing.
DRY_RUN := $(findstring n,$(filter-out -%,$(firstword $(MAKEFLAGS))))

$(TOOLCHAIN): $(if $(MAKE_RESTARTS),,FORCE)
	$(Q)LLVM_CONFIG='$(LLVM_CONFIG)' scripts/setup.sh $(if $(DRY_RUN),--check) $(NEEDS)
	$(Q)mkdir -p $(@D)
	$(Q)LLVM_CONFIG='$(LLVM_CONFIG)' scripts/toolchain.sh > $@.$$$$ && \
	  if cmp -s $@.$$$$ $@; then rm $@.$$$$; else mv $@.$$$$ $@; fi

.PHONY: FORCE
FORCE:
