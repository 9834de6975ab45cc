#include <rdma/fabric.h>
#include <stdlib.h>

struct monitor {
	struct fid fid;
	int watched;
};

void monitor_stop(struct monitor *monitor)
{
	fi_close(&monitor->fid);
	free(monitor);
}
