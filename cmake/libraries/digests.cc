// Stands in for the two large parts of BoringSSL from which the digests need one piece each.
#include "crypto/fipsmodule/sha/sha256.cc.inc"

// Nothing secret is hashed, so a plain fill will do.
void OPENSSL_cleanse(void* bytes, size_t size) { memset(bytes, 0, size); }
