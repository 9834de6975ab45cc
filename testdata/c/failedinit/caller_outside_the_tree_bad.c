// Neither function of the library has a body or a model: the pairing shows which releases.
struct codec { struct zip_stream *stream; };
struct zip_stream *zip_stream_new(void);
int zip_stream_tune(struct zip_stream *);
void zip_stream_free(struct zip_stream *);

int codec_start(struct codec *codec)
{
	codec->stream = zip_stream_new();
	if (!codec->stream)
		return -1;
	if (zip_stream_tune(codec->stream) != 0) {
		zip_stream_free(codec->stream); // want c-close-after-failed-init "released but still set"
		return -1;
	}
	return 0;
}

void codec_stop(struct codec *codec)
{
	if (codec->stream)
		zip_stream_free(codec->stream);
}
