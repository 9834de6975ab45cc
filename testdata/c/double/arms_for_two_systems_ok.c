#include <unistd.h>

void hang_up(int peer)
{
#ifdef CHAT_POSIX
	close(peer);
#endif
#ifdef CHAT_WINDOWS
	closesocket(peer);
#endif
}
