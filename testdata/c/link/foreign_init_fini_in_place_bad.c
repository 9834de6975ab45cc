/* A library's decoder lives in the caller's storage, and is finalized on the error path and again at the exit. */
#include <stddef.h>
#include <vox.h>

int can_decode(int rate)
{
    vox_decoder d;

    if (vox_decoder_init(&d, rate) != 0)
        return 0;
    vox_decoder_fini(&d);
    return 1;
}

int decode_clip(const void *clip, size_t length, int rate)
{
    vox_decoder d;
    int samples;

    if (vox_decoder_init(&d, rate) != 0)
        return -1;
    samples = vox_decoder_feed(&d, clip, length);
    if (samples < 0) {
        vox_decoder_fini(&d);
        samples = 0;
    }
    vox_decoder_fini(&d); // want c-double-release
    return samples;
}
