// The socket call runs only when close failed with EBADF, and so had closed nothing.
#include <errno.h>
#include <io.h>
#include <winsock2.h>

int close_either(int handle)
{
	int rc = close(handle);

	if (rc == -1 && errno == EBADF) {
		/* Not a file of the C runtime, so it is a socket. */
		rc = closesocket(handle); // held back by c-retry
	}
	return rc;
}
