/* Callbacks that were registered with the project's own list run after the names are freed. */
#include <stdlib.h>

struct hook { void (*run)(void); struct hook *later; };

static struct hook *hooks;
static char *names;

static void add_hook(struct hook *h, void (*run)(void))
{
    h->run = run;
    h->later = hooks;
    hooks = h;
}

static void say_nothing(void) {}
static void forget_names(void) { names[0] = 0; }

void app_start(struct hook *a, struct hook *b)
{
    add_hook(a, say_nothing);
    add_hook(b, forget_names);
}

static void run_hooks(void)
{
    for (struct hook *h = hooks; h; h = h->later)
        h->run();
}

void app_shutdown(void)
{
    free(names);
    run_hooks(); // want c-destructor-order
}
