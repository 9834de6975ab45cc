/* A destructor that is given the address of a global resets it, whatever its pool does with the memory. */
struct pool;
struct index { int size; };
void pool_give_back(struct pool *, void *);

static struct pool *pool;
static struct index *children;

static void index_destroy(struct index **place)
{
    struct index *index = *place;

    *place = 0;
    pool_give_back(pool, index);
}

static int index_size(const struct index *index) { return index->size; }
static void children_deinit(void) { index_destroy(&children); }
static int journal_deinit(void) { return index_size(children); }

void server_deinit(void)
{
    children_deinit();
    journal_deinit(); // want c-destructor-order "`children`"
}
