/* Shutdown walks a table of fini functions in init order, so the cache's fini logs through the freed logger. */
#include <stdio.h>
#include <stdlib.h>

struct logger { int lines; };

static struct logger *logger;
static char *cache;

static void log_line(const char *text) { printf("%d: %s\n", ++logger->lines, text); }

static int log_init(void) { return (logger = calloc(1, sizeof(*logger))) ? 0 : -1; }
static void log_fini(void) { free(logger); }
static int cache_init(void) { return (cache = malloc(128)) ? 0 : -1; }
static void cache_fini(void) { log_line("dropping the cache"); free(cache); }

static const struct { int (*init)(void); void (*fini)(void); } subsystems[] = {
    { log_init, log_fini },
    { cache_init, cache_fini },
};

#define SUBSYSTEMS (int)(sizeof(subsystems) / sizeof(subsystems[0]))

static void app_shutdown(void)
{
    for (int i = 0; i < SUBSYSTEMS; i++)
        subsystems[i].fini(); // want c-destructor-order
}

int run(void)
{
    for (int i = 0; i < SUBSYSTEMS; i++)
        if (subsystems[i].init() != 0)
            return 1;
    app_shutdown();
    return 0;
}
