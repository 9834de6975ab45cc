// A packet outlives its unref, but not its free.
#include <libavcodec/avcodec.h>

int next_size(void)
{
	AVPacket *packet = av_packet_alloc(), *same = packet;

	if (!packet)
		return -1;
	av_packet_unref(packet);
	return same->size;
}
