/* A list that an earlier step has emptied has no item left to use what is gone. */
struct pool;
struct config { int timeout; };
struct worker { struct worker *next; int timeout; };
void pool_give_back(struct pool *, void *);
struct worker *worker_unlink(struct worker *);

static struct pool *pool;
static struct config *config;
static struct worker *workers;

static void config_destroy(struct config **place)
{
    pool_give_back(pool, *place);
    *place = 0;
}

static void workers_stop(void)
{
    while (workers) {
        workers->timeout = config->timeout;
        workers = worker_unlink(workers);
    }
}

static void signals_stop(void) {}

void server_shutdown(void)
{
    signals_stop();
    config_destroy(&config);
    workers_stop(); // want c-destructor-order "`config`"
}
