/* The hooks are members of a record, and a user may replace them. */
#include <stdlib.h>

struct hooks { void *(*malloc_fn)(size_t); void (*release)(void *); };
static struct hooks hooks = { malloc, free };

void set_hooks(void *(*get)(size_t), void (*release)(void *))
{
    hooks.malloc_fn = get;
    hooks.release = release;
}

int fill(char *line);

void read_line(void)
{
    char *line = hooks.malloc_fn(80);

    if (fill(line) < 0) {
    }
    hooks.release(line);
}
