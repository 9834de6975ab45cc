// The second call also runs when close has worked.
#include <errno.h>
#include <io.h>
#include <winsock2.h>

int close_either(int handle)
{
	int rc = close(handle);

	if (rc == 0 || errno == EBADF) {
		/* Try it as a socket. */
		rc = closesocket(handle); // want c-double-release
	}
	return rc;
}
