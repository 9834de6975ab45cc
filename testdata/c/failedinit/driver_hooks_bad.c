#include <stdlib.h>

struct device {
	char *state;
};

int enable(void);

int card_start(struct device *device)
{
	device->state = malloc(16);
	if (!device->state)
		return -1;
	if (enable() < 0) {
		free(device->state); // want c-close-after-failed-init
		return -1;
	}
	return 0;
}

void card_remove(struct device *device)
{
	if (device->state)
		free(device->state);
}
