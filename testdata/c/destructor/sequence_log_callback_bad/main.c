/* Shutdown frees the configuration and then stops the storage layer, whose log callback reads it. */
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
    free(config);
    storage_fini(); // want c-destructor-order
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
