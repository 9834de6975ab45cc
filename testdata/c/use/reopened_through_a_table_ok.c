#include <sys/eventfd.h>
#include <unistd.h>

struct backend { int (*connect)(void); };
struct backend *chosen;
static int signal_fd;

static int local_connect(void)
{
	signal_fd = eventfd(0, 0);
	return signal_fd < 0 ? -1 : 0;
}

static int remote_connect(void)
{
	return 0;
}

struct backend local = { local_connect }, remote = { remote_connect };

static void reconnect(void)
{
	close(signal_fd);
	while (chosen->connect() != 0)
		sleep(1);
}

void on_timeout(void)
{
	reconnect();
	eventfd_write(signal_fd, 1);
}
