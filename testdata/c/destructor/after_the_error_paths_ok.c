/* What an error path ends is not ended on the way to the other exit, which has its own order. */
struct pool;
struct settings { int verbose; };
void pool_give_back(struct pool *, void *);

static struct pool *pool;
static struct settings *settings;

static struct settings *current(void) { return settings; }

static void settings_destroy(struct settings **place)
{
    pool_give_back(pool, *place);
    *place = 0;
}

static int server_deinit(void) { return current()->verbose; }

int server_finish(int failed)
{
    if (failed) {
        server_deinit();
        settings_destroy(&settings);
        return 1;
    }
    server_deinit();
    settings_destroy(&settings);
    return 0;
}
