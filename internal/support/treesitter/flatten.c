#include "flatten.h"

#include <stdlib.h>
#include <string.h>

// The runtime is compiled in another Go module, whose headers cgo cannot reach.
// These declarations are the part of its public API that is used here.
typedef struct TSTree TSTree;
typedef struct {
	uint32_t context[4];
	const void *id;
	const TSTree *tree;
} TSNode;
typedef struct {
	const void *tree;
	const void *id;
	uint32_t context[3];
} TSTreeCursor;
typedef struct {
	void *payload;
	void (*log)(void *payload, int type, const char *message);
} TSLogger;

TSParser *ts_parser_new(void);
bool ts_parser_set_language(TSParser *, const void *);
TSTree *ts_parser_parse_string(TSParser *, const TSTree *, const char *, uint32_t);
void ts_parser_reset(TSParser *);
void ts_parser_set_timeout_micros(TSParser *, uint64_t);
void ts_parser_set_cancellation_flag(TSParser *, const size_t *);
void ts_parser_set_logger(TSParser *, TSLogger);
void ts_tree_delete(TSTree *);
TSNode ts_tree_root_node(const TSTree *);
bool ts_node_has_error(TSNode);
uint16_t ts_node_symbol(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

TSParser *flat_parser_new(const void *language)
{
	TSParser *parser = ts_parser_new();
	ts_parser_set_language(parser, language);
	return parser;
}

static bool append(FlatTree *tree, FlatNode node)
{
	if (tree->count == tree->capacity) {
		uint32_t capacity = tree->capacity ? 2 * tree->capacity : 1024;
		FlatNode *nodes = realloc(tree->nodes, capacity * sizeof(*nodes));
		if (!nodes)
			return false;
		tree->nodes = nodes;
		tree->capacity = capacity;
	}
	tree->nodes[tree->count++] = node;
	return true;
}

// While a node's children are being copied, its field "after" holds the index of its parent.
static bool flatten(TSTreeCursor *cursor, const bool *wanted, FlatTree *tree)
{
	uint32_t parent = 0;
	tree->count = 0;
	for (;;) {
		TSNode node = ts_tree_cursor_current_node(cursor);
		uint16_t kind = ts_node_symbol(node);
		if (wanted[kind]) {
			uint32_t index = tree->count;
			if (!append(tree, (FlatNode){ts_node_start_byte(node), ts_node_end_byte(node), index + 1, kind}))
				return false;
			if (ts_tree_cursor_goto_first_child(cursor)) {
				tree->nodes[index].after = parent;
				parent = index;
				continue;
			}
		}
		while (!ts_tree_cursor_goto_next_sibling(cursor)) {
			if (!ts_tree_cursor_goto_parent(cursor))
				return true;
			FlatNode *finished = &tree->nodes[parent];
			parent = finished->after;
			finished->after = tree->count;
		}
	}
}

static void cancel_on_error(void *cancelled, int type, const char *message)
{
	static const char recovery[] = "resume version"; // logged once every way to parse has failed
	(void)type;
	if (strncmp(message, recovery, sizeof(recovery) - 1) == 0)
		*(size_t *)cancelled = 1;
}

// Recovering from many errors takes quadratic time, and only the parser's log, which is slow,
// tells of the first one. So a parse that takes too long is done again with the log.
// The clock decides only how the answer is reached, never what it is.
static TSTree *parse_until_error(TSParser *parser, const char *text, uint32_t length)
{
	ts_parser_set_timeout_micros(parser, 20000 + 3 * (uint64_t)length);
	TSTree *tree = ts_parser_parse_string(parser, NULL, text, length);
	ts_parser_set_timeout_micros(parser, 0);
	if (tree)
		return tree;

	size_t cancelled = 0;
	ts_parser_reset(parser);
	ts_parser_set_cancellation_flag(parser, &cancelled);
	ts_parser_set_logger(parser, (TSLogger){&cancelled, cancel_on_error});
	tree = ts_parser_parse_string(parser, NULL, text, length);
	ts_parser_set_logger(parser, (TSLogger){NULL, NULL});
	ts_parser_set_cancellation_flag(parser, NULL);
	ts_parser_reset(parser);
	return tree;
}

bool flat_parse(TSParser *parser, const char *text, uint32_t length, const bool *wanted, FlatTree *tree)
{
	TSTree *parsed = tree ? parse_until_error(parser, text, length) : ts_parser_parse_string(parser, NULL, text, length);
	if (!parsed)
		return false;
	TSNode root = ts_tree_root_node(parsed);
	bool ok = !ts_node_has_error(root);
	if (ok && tree) {
		TSTreeCursor cursor = ts_tree_cursor_new(root);
		ok = flatten(&cursor, wanted, tree);
		ts_tree_cursor_delete(&cursor);
	}
	ts_tree_delete(parsed);
	return ok;
}
