#include <openssl/evp.h>

static void consume(EVP_PKEY *key)
{
	EVP_PKEY_free(key);
}

void consume_twice(EVP_PKEY *key)
{
	CRYPTO_add(&key->references, 1, CRYPTO_LOCK_EVP_PKEY);
	consume(key);
	consume(key);
}
