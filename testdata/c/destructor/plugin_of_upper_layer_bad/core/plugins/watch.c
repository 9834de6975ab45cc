#include "../core.h"

static void watch_destroy(struct plugin *p) { watchers[0]--; }
struct plugin watch = { 0, watch_destroy };
