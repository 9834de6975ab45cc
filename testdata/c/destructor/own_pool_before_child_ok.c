/* Start-up makes a buffer from the project's own pool, and the buffer's end tells the pool. */
#include <stdlib.h>

struct pool { int lent; };
struct buffer { struct pool *pool; };

static struct pool *pool;
static struct buffer *scratch;

static struct buffer *buffer_new(struct pool *from)
{
    struct buffer *b = malloc(sizeof(*b));

    if (b)
        b->pool = from;
    return b;
}

static void buffer_free(struct buffer *b)
{
    b->pool->lent--;
    free(b);
}

void app_start(void)
{
    pool = calloc(1, sizeof(*pool));
    scratch = buffer_new(pool);
}

static void pool_fini(void) { free(pool); }
static void scratch_fini(void) { buffer_free(scratch); }

void app_shutdown(void)
{
    scratch_fini();
    pool_fini();
}
