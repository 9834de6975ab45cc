#include <sys/socket.h>
#include <unistd.h>

int watch(int fd);
int is_full(void);

int admit(int listener)
{
	int client = accept(listener, NULL, NULL);

	if (client < 0)
		return 0;
	if (watch(client))
		return 1; // held back by c-maybe-kept
	close(client);
	return 0;
}
