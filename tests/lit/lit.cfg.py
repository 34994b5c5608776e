"""lit's configuration. Parameters: `build`, the folder of the binary, and `llvm_bindir`."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import lit.formats

here = Path(__file__).resolve().parent
root = here.parent.parent
build = Path(lit_config.params.get("build", root / "build")).resolve()
llvm_bindir = lit_config.params.get("llvm_bindir") or subprocess.check_output(
    [os.environ.get("LLVM_CONFIG") or "llvm-config-22", "--bindir"], text=True
).strip()

config.name = "slotsmith"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "lit")

config.environment["PATH"] = llvm_bindir + os.pathsep + os.environ["PATH"]
for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "LSAN_OPTIONS"):
    if name in os.environ:
        config.environment[name] = os.environ[name]
if (os.uname().sysname, os.uname().machine) == ("Linux", "x86_64"):
    config.available_features.add("blocks")
if build.name == "asan":
    config.available_features.add("asan")
if (build / "flang-yes.stamp").exists() or (build.parent / "flang-yes.stamp").exists():
    config.available_features.add("fir")
    if shutil.which("flang", path=llvm_bindir):
        config.available_features.add("flang")
if os.environ.get("WITH_ASSERTIONS"):
    config.available_features.add("assertions")
    config.environment["WITH_ASSERTIONS"] = "1"
if (build / "libMLIR-C.so").exists():
    config.available_features.add("library")
for engine in ("libfuzzer", "afl"):
    if (build / f"slotsmith-{engine}").exists():
        config.available_features.add(engine)

paths = {
    "%slotsmith": build / "slotsmith",
    "%mutants": build / "slotsmith-mutants",
    "%build": build,
    "%bench": build / "bench",
    "%crosscheck": build / "crosscheck",
    "%corpus": root / "corpus",
    "%exits": here / "exits.sh",
    "%root": root,
}
config.substitutions += [(name, shlex.quote(str(path))) for name, path in paths.items()]
