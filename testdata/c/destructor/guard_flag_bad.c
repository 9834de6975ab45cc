#include <stdlib.h>

static char *log_buffer;
static int log_open;

static void log_line(void)
{
	if (log_open)
		log_buffer[0] = 'x';
}

__attribute__((destructor(102))) static void log_close(void)
{
	free(log_buffer);
}

__attribute__((destructor(101))) static void say_goodbye(void) { log_line(); } // want c-destructor-order

int main(void)
{
	log_buffer = malloc(8);
	log_open = 1;
	return 0;
}
