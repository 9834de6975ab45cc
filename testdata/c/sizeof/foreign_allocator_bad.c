#include <arena.h>

struct task { struct base_task base; void *owner; };
struct key { int id; };

struct task *begin(arena_t *arena, struct key *key)
{
	struct task *old = table_find(arena, key, sizeof(*key));
	struct task *first = arena_push(arena, sizeof(first)); // want c-sizeof-mismatch "size of a pointer"
	struct task *second = mem_acquire(arena, sizeof(struct base_task)); // want c-sizeof-mismatch "`struct base_task`"

	first->owner = old;
	second->owner = first;
	return second;
}
