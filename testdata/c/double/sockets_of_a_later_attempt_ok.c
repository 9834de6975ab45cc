#include <sys/socket.h>
#include <unistd.h>

int listen_on_any(int attempts)
{
	int sockets[8], count = 0;

	for (int attempt = 0; attempt < attempts; attempt++) {
		for (int family = 0; family < 4; family++) {
			int fd = socket(family, SOCK_STREAM, 0);

			if (fd < 0) {
				for (int n = 0; n < count; n++)
					close(sockets[n]);
				count = 0;
				break;
			}
			sockets[count++] = fd;
		}
	}
	return count;
}
