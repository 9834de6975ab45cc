/* A callback goes through two helpers, and only one of their callers passes a release. */
#include <stdio.h>
#include <stdlib.h>

static void show(void *text) { puts(text); }
static void drop(void *text) { free(text); }
static void invoke(void (*action)(void *), void *value) { action(value); }
static void with_name(char *name, void (*action)(void *)) { invoke(action, name); }

void greet(char *name)
{
    with_name(name, show);
    with_name(name, drop);
}

char initial(char *name)
{
    with_name(name, show);
    return name[0];
}
