#include <codec.h>

int probe(int rate)
{
    int status;
    codec_t *codec = codec_create(rate, &status);

    if (status != CODEC_FINE)
        return -1;
    if (codec_reset(codec) < 0) {
        codec_destroy(codec);
        return -2;
    }
    codec_destroy(codec);
    return 0;
}
