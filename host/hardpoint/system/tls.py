"""Whom a TLS client trusts."""

import os
import ssl
import sys

import truststore


def tls_context(authorities: str | None = None) -> ssl.SSLContext:
    """It trusts that PEM file, or else the one in `SSL_CERT_FILE`, or else the operating system's own store."""
    if authorities or os.environ.get("SSL_CERT_FILE"):
        return ssl.create_default_context(cafile=authorities)
    if sys.platform == "linux":  # there truststore reads the same files as OpenSSL, but again for each connection
        context = ssl.create_default_context()
        if context.cert_store_stats()["x509_ca"]:  # a Python that was built elsewhere may look in the wrong place
            return context
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Python's own store can lack roots on Windows and macOS
