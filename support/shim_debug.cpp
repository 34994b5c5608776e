#include "support/shim_debug.h"

#include <llvm/Support/SourceMgr.h>
#include <mlir/AsmParser/AsmParser.h>
#include <mlir/AsmParser/AsmParserState.h>
#include <mlir/CAPI/IR.h>
#include <mlir/CAPI/Support.h>
#include <mlir/IR/Action.h>
#include <mlir/Parser/Parser.h>

using namespace mlir;

MlirModule shim_parse_with_places(MlirContext context, MlirStringRef source, MlirStringRef name,
                                  void (*visit)(MlirOperation op, MlirLocation place)) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(unwrap(source), unwrap(name)), {});
  auto placeAt = [&](unsigned line, unsigned column) -> Location {
    return FileLineColLoc::get(unwrap(context), unwrap(name), line, column);
  };
  Block block;
  AsmParserState state;
  if (failed(parseAsmSourceFile(sources, &block, ParserConfig(unwrap(context)), &state)))
    return {};
  block.walk([&](Operation *op) {
    if (const auto *definition = state.getOpDef(op))
      visit(wrap(op), wrap(std::apply(placeAt, sources.getLineAndColumn(definition->loc.Start))));
  });
  return wrap(detail::constructContainerOpForParserIfNecessary<ModuleOp>(&block, unwrap(context),
                                                                         placeAt(0, 0))
                  .release());
}

void shim_watch_patterns(MlirContext context, bool (*allow)(void *owner, MlirStringRef action),
                         void *owner) {
  auto handler = [=](function_ref<void()> perform, const tracing::Action &action) {
    std::string words;
    llvm::raw_string_ostream stream(words);
    action.print(stream);
    if (action.getTag() != "apply-pattern" || allow(owner, wrap(StringRef(words))))
      perform();
  };
  unwrap(context)->registerActionHandler(allow ? MLIRContext::HandlerTy(handler) : nullptr);
}
