// The callee only looks at the record.
#include <stdlib.h>
#include <string.h>

struct step { const void *text; struct step *next; };
static struct step *steps;
static int count;

static void append(const struct step *step)
{
	count += step->text != NULL;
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
} // want c-leak
