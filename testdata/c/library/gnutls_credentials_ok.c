#include <gnutls/gnutls.h>

int greet(gnutls_session_t session, gnutls_certificate_credentials_t trust)
{
	int rc;

	gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, trust);
	rc = gnutls_handshake(session);
	gnutls_deinit(session);
	gnutls_certificate_free_credentials(trust);
	return rc;
}
