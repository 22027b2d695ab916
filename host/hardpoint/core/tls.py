"""Whom a TLS client trusts."""

import os
import ssl

import truststore


def tls_context(authorities: str | None = None) -> ssl.SSLContext:
    """It trusts that PEM file, or else the one in `SSL_CERT_FILE`, or else the operating system's own store."""
    if authorities or os.environ.get("SSL_CERT_FILE"):
        return ssl.create_default_context(cafile=authorities)
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Python's own store can lack roots on Windows and macOS
