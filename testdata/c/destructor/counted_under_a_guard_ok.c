/* What is counted in a loop over a list that an earlier step has emptied is 0. */
struct pool;
struct scratch { int used; };
struct module { struct module *next; int ready; };
void pool_give_back(struct pool *, void *);

static struct pool *pool;
static struct scratch *scratch;
static struct module *modules;

static void scratch_destroy(struct scratch **place)
{
    pool_give_back(pool, *place);
    *place = 0;
}

static void modules_deinit(void)
{
    int count = 0;

    for (struct module *m = modules; m; m = m->next)
        count++;
    if (count == 0)
        return;
    scratch->used += count;
    for (struct module *m = modules; m; m = modules)
        modules = m->next;
}

static void signals_deinit(void) {}

void tool_deinit(void)
{
    modules_deinit();
    scratch_destroy(&scratch);
    modules_deinit();
}
