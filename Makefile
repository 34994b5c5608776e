LLVM_CONFIG ?= llvm-config-22
BUILD ?= build
OPTIMIZE ?= -O2 -g

LLVM_BINDIR := $(shell $(LLVM_CONFIG) --bindir)
LLVM_LIBDIR := $(shell $(LLVM_CONFIG) --libdir)
LLVM_INCLUDEDIR := $(shell $(LLVM_CONFIG) --includedir)
CC := $(LLVM_BINDIR)/clang
CXX := $(LLVM_BINDIR)/clang++

WARNINGS := -Wall -Wextra -Werror -Wstrict-prototypes -Wmissing-prototypes -Wshadow
CPPFLAGS := -I. -isystem $(LLVM_INCLUDEDIR) -D_GNU_SOURCE
CFLAGS := -std=c17 -ffp-contract=off $(OPTIMIZE) $(WARNINGS)
LDLIBS := -fuse-ld=lld -L$(LLVM_LIBDIR) -Wl,-rpath,$(LLVM_LIBDIR) -lMLIRCAPIIR \
  -lMLIRCAPIRegisterEverything -lMLIRCAPILLVM -lMLIR -lLLVM -lstdc++ -lsqlite3 -lm

SOURCES := $(filter-out harness/main.c,$(shell find support oracle generators triage harness -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
SHIMS := $(patsubst support/%.cpp,build/shim/%.o,$(wildcard support/*.cpp))

all: $(BUILD)/slotsmith

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -c $< -o $@

build/shim/%.o: support/%.cpp support/%.h
	@mkdir -p $(@D)
	$(CXX) $(CPPFLAGS) -std=c++17 -O1 -Wall -Wextra -Werror -c $< -o $@

$(BUILD)/libslotsmith.a: $(OBJECTS) $(SHIMS)
	@rm -f $@
	ar rcs $@ $^

$(BUILD)/slotsmith: $(BUILD)/harness/main.o $(BUILD)/libslotsmith.a
	$(CC) $(CFLAGS) $^ $(LDLIBS) -o $@

$(BUILD)/tests/unit/%: $(BUILD)/tests/unit/%.o $(BUILD)/libslotsmith.a
	$(CC) $(CFLAGS) $^ $(LDLIBS) -lcmocka -o $@

.SECONDARY:
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
