/* A body for another platform calls that platform's function of the name. */
#include <stdlib.h>

struct process { int running; };

#ifndef _WIN32
static void finish(struct process *p) { free(p); }

void process_wait(struct process *p) { finish(p); }
#else
static void finish(struct process *p) { free(p); }

void process_wait(struct process *p)
{
    finish(p);
    free(p); // want c-double-release
}
#endif
