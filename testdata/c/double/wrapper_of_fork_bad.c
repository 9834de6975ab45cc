#include <unistd.h>

int spawn_worker(void);

void start(int channel, void (*serve)(void))
{
	if (spawn_worker() == 0) {
		close(channel);
		serve();
	}
	close(channel); // want c-double-release
}
