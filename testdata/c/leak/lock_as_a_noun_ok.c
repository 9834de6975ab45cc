#include <stddef.h>

struct claim { int owner; struct claim *next; };
static struct claim *claims;

int table_lock(void);
void table_unlock(void);

static struct claim *find_lock(int owner)
{
    for (struct claim *claim = claims; claim; claim = claim->next)
        if (claim->owner == owner)
            return claim;
    return NULL;
}

int give_up(int owner)
{
    find_lock(owner);
    if (owner < 0)
        return -1;
    table_unlock();
    return 0;
}
