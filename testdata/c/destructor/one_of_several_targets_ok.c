// A pointer in an object holds the function of that object's kind, and not each that its type allows.
#include <stdlib.h>

struct port { void (*flush)(void); };

static int *counters;
extern struct port *console;

static void flush_network(void) { counters[0]++; }
static void flush_console(void) {}

struct port network_port = { flush_network }, console_port = { flush_console };

static void counters_fini(void) { free(counters); }
static void console_fini(void) { console->flush(); }

void app_shutdown(void)
{
	counters_fini();
	console_fini(); // held back by c-guessed-target
}
