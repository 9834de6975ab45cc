#include <openssl/ssl.h>

int connect_through_memory(SSL *ssl)
{
	BIO *bio = BIO_new(BIO_s_mem());
	int rc;

	if (!bio)
		return -1;
	BIO_up_ref(bio);
	SSL_set_bio(ssl, bio, bio);
	rc = SSL_connect(ssl) + BIO_puts(bio, "");
	SSL_free(ssl);
	BIO_free(bio);
	return rc;
}
