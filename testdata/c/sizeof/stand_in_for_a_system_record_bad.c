#include <string.h>
#include <sys/un.h>

#ifndef HAVE_SOCKADDR_STORAGE
struct sockaddr_storage { short family; char data[64]; };
#endif

void local_name(int fd, struct sockaddr_un *name)
{
	struct sockaddr_in any;

	ask_name(fd, &any);
	memcpy(name, &any, sizeof(*name)); // want c-sizeof-mismatch
}
