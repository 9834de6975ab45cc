/* The table lists the modules in the order of their shutdown, and the loop goes backwards. */
#include <stdlib.h>

struct module { const char *name; void (*stop)(void); };

static int *clock_ticks;

static void clock_stop(void) { free(clock_ticks); }
static void timer_stop(void) { clock_ticks[0] = 0; }

static const struct module clock_module = { "clock", clock_stop }, timer_module = { "timer", timer_stop };
static const struct module *const modules[] = { &timer_module, &clock_module };

void modules_shutdown(void)
{
    for (int i = 2; i-- > 0;)
        modules[i]->stop(); // want c-destructor-order
}
