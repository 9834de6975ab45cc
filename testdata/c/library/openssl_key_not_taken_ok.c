#include <openssl/evp.h>

int give_key(EVP_PKEY *key)
{
	RSA *rsa = RSA_new();

	if (EVP_PKEY_assign_RSA(key, rsa) != 1) {
		RSA_free(rsa);
		return -1;
	}
	return 0;
}
