#include "rpc/certificate.h"

#include "rpc/address.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 1 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BIO, BIO_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(X509, X509_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SSL, SSL_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SSL_CTX, SSL_CTX_free)

gint64 rpc_certificate_expiry(const char *pem)
{
    g_autoptr(BIO) input = BIO_new_mem_buf(pem, -1);
    g_autoptr(X509) certificate = PEM_read_bio_X509(input, NULL, NULL, NULL);
    struct tm end;
    if (!certificate || !ASN1_TIME_to_tm(X509_get0_notAfter(certificate), &end))
        return 0;
    return (gint64)timegm(&end) * G_USEC_PER_SEC;
}

static void trust(SSL_CTX *context, const char *authority)
{
    if (!authority) {
        SSL_CTX_set_default_verify_paths(context);
        return;
    }
    g_autoptr(BIO) input = BIO_new_mem_buf(authority, -1);
    for (X509 *each; (each = PEM_read_bio_X509(input, NULL, NULL, NULL)); X509_free(each))
        X509_STORE_add_cert(SSL_CTX_get_cert_store(context), each);
}

/* A blocking socket whose every wait has the timeout, or -1. */
static int connect_to(Arena *arena, const char *address)
{
    const struct timeval timeout = {.tv_sec = TIMEOUT_SECONDS};
    for (const struct addrinfo *at = rpc_address_resolve(arena, address, NULL); at;
         at = at->ai_next) {
        int descriptor = socket(at->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (descriptor < 0)
            continue;
        setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
        setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
        if (connect(descriptor, at->ai_addr, at->ai_addrlen) == 0)
            return descriptor;
        close(descriptor);
    }
    return -1;
}

const char *rpc_certificate_problem(const char *address, const char *authority)
{
    g_autoptr(Arena) arena = arena_new();
    int descriptor = connect_to(arena, address);
    if (descriptor < 0)
        return NULL;
    g_autoptr(SSL_CTX) context = SSL_CTX_new(TLS_client_method());
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
    trust(context, authority);

    g_autoptr(SSL) connection = SSL_new(context);
    SSL_set_tlsext_host_name(connection, rpc_address_host(arena, address));
    SSL_set_fd(connection, descriptor);
    SSL_connect(connection);
    close(descriptor);
    ERR_clear_error(); /* gRPC reads this thread's errors too */
    long result = SSL_get_verify_result(connection);
    return result == X509_V_OK ? NULL : X509_verify_cert_error_string(result);
}
