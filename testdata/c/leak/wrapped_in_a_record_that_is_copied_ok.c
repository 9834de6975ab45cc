// The callee copies the record to the heap, and the pointer with it.
#include <stdlib.h>
#include <string.h>

struct step { const void *text; struct step *next; };
static struct step *steps;
static int count;

static void append(const struct step *step)
{
	struct step *copy = malloc(sizeof *copy);
	if (!copy)
		abort();
	memcpy(copy, step, sizeof *copy);
	copy->next = steps;
	steps = copy;
	count++;
}

static void plan_write(const void *text)
{
	struct step step;
	step.text = text;
	append(&step);
}

void plan_greeting(void)
{
	char *text = strdup("hello");
	plan_write(text);
}
