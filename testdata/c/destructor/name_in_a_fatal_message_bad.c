#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct counter { char *label; int left; };
static struct counter tickets;

_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

static void take(struct counter *counter)
{
	if (counter->left < 0)
		printf("%s is broken", counter->label);
	counter->left--;
}

static void counter_cleanup(struct counter *counter)
{
	free(counter->label);
}

static void tickets_cleanup(void)
{
	counter_cleanup(&tickets);
}

static void journal_cleanup(void)
{
	take(&tickets);
}

void app_shutdown(void)
{
	tickets_cleanup();
	journal_cleanup(); // want c-destructor-order
}
