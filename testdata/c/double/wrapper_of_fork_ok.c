#include <unistd.h>

int spawn_fork(void);

void start(int channel, void (*serve)(void))
{
	if (spawn_fork() == 0) {
		close(channel);
		serve();
	}
	close(channel); // held back by c-forked-child
}
