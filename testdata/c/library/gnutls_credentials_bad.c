#include <gnutls/gnutls.h>

int greet(gnutls_session_t session, gnutls_certificate_credentials_t trust)
{
	int rc;

	gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, trust);
	gnutls_certificate_free_credentials(trust);
	rc = gnutls_handshake(session); // want c-release-order
	gnutls_deinit(session);
	return rc;
}
