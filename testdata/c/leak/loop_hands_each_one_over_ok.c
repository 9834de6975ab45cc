#include <stdlib.h>

int deliver(void *);
int is_over(void);

void pump(void)
{
    while (!is_over()) {
        int *parcel = malloc(sizeof(*parcel));

        if (!parcel)
            return;
        if (deliver(parcel) != 0) {
            free(parcel);
            return;
        }
    }
}
