// The pass promote-views: moves each access through a slot's views onto the slot itself, and drops
// the views, so that mem2reg can promote it. A slot is rewritten whole or not at all.
#ifndef PASSES_PROMOTE_VIEWS_H
#define PASSES_PROMOTE_VIEWS_H

#include "passes/registry.h"

PassFunction promote_views;

#endif
