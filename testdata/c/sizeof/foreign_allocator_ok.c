#include <arena.h>

struct task { struct base_task base; void *owner; };
struct key { int id; };

struct task *begin(arena_t *arena, struct key *key)
{
	struct task *old = table_find(arena, key, sizeof(*key));
	struct task *first = arena_push(arena, sizeof(*first));
	struct task *second = mem_acquire(arena, sizeof(struct task));

	first->owner = old;
	second->owner = first;
	return second;
}
