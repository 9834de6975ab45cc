#include <gnutls/gnutls.h>

int is_ready(void);

int secure(gnutls_session_t session, gnutls_certificate_credentials_t trust)
{
	if (gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, trust) == 0)
		return 0;
	gnutls_certificate_free_credentials(trust);
	gnutls_deinit(session);
	return -1;
}
