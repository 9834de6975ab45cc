#include <stdbool.h>
#include <stdint.h>

typedef struct TSParser TSParser;

// The Go type Node has the same layout.
typedef struct {
	uint32_t start, end, after;
	uint16_t kind;
} FlatNode;

typedef struct {
	FlatNode *nodes;
	uint32_t count, capacity;
} FlatTree;

TSParser *flat_parser_new(const void *language);
void ts_parser_delete(TSParser *);
uint16_t ts_language_symbol_for_name(const void *language, const char *name, uint32_t length, bool named);

// flat_parse fills tree, unless it is NULL, and reports whether text is free of syntax errors.
bool flat_parse(TSParser *, const char *text, uint32_t length, const bool *wanted, FlatTree *tree);
