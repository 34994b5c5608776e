// What a pass, or one of its options, is documented to assume or to give up.
#ifndef PASSES_LIBERTIES_H
#define PASSES_LIBERTIES_H

// Liberty flags. The options come with their braces, and may be empty.
unsigned pass_liberties(const char *pass, const char *options);

#endif
