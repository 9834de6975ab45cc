struct small { int a; };
struct large { long b[8]; };
void *arena_alloc(void *arena, unsigned long bytes);

struct large *make(void *arena, struct small *other)
{
	struct large *l = arena_alloc(arena, sizeof(*other)); // want c-sizeof-mismatch "`struct small`"
	return l;
}
