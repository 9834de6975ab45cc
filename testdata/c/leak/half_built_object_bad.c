#include <stdlib.h>
#include <string.h>

struct user { char *name, *home; };

static void user_free(struct user *user)
{
    free(user->name);
    free(user->home);
    free(user);
}

struct user *user_new(const char *name, const char *home)
{
    struct user *user = calloc(1, sizeof(*user));

    if (!user)
        return NULL;
    user->name = strdup(name);
    if (!user->name) {
        free(user);
        return NULL;
    }
    user->home = strdup(home);
    if (!user->home) {
        free(user);
        return NULL; // want c-leak "releases the object that holds it"
    }
    return user;
}
