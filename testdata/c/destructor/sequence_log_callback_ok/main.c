/* Shutdown stops the storage layer, whose log callback reads the configuration, before freeing that. */
#include <stdio.h>
#include <stdlib.h>

#include "storage.h"

struct config { int verbosity; };

static struct config *config;

static void on_log(int level, const char *text)
{
    if (level <= config->verbosity)
        puts(text);
}

static void app_shutdown(void)
{
    storage_fini();
    free(config);
}

int run(void)
{
    config = calloc(1, sizeof(*config));
    if (!config)
        return 1;
    storage_set_logger(on_log);
    app_shutdown();
    return 0;
}
