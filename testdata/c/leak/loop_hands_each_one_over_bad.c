#include <stdlib.h>

int deliver(void *);
int is_over(void);
int is_late(void);

void pump(void)
{
    while (!is_over()) {
        int *parcel = malloc(sizeof(*parcel));

        if (!parcel)
            return;
        if (is_late())
            return; // want c-leak "`parcel` is leaked"
        if (deliver(parcel) != 0) {
            free(parcel);
            return;
        }
    }
}
