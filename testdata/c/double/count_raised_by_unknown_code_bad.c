#include <openssl/evp.h>

static void consume(EVP_PKEY *key)
{
	EVP_PKEY_free(key);
}

void consume_twice(EVP_PKEY *key)
{
	consume(key);
	consume(key); // want c-double-release
}
