#include <sys/socket.h>
#include <unistd.h>

int watch(int fd);
int is_full(void);

int admit(int listener)
{
	int client = accept(listener, NULL, NULL);

	if (client < 0)
		return 0;
	if (is_full())
		return 1; // want c-leak
	close(client);
	return 0;
}
