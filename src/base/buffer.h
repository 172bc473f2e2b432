/* Growing text. A failed allocation is remembered, so a writer checks once, at the end. */
#ifndef ND_BASE_BUFFER_H
#define ND_BASE_BUFFER_H

#include "ndice.h"

/* {0} is an empty buffer. */
struct ndice_buffer {
    char *text; /* NUL-terminated once allocated */
    size_t length;
    size_t capacity;
    bool failed;
};

/* Room for `length` more bytes and a NUL, or NULL. nd_buffer_commit keeps those that were used. */
char *nd_buffer_reserve(ndice_buffer *buffer, size_t length);
void nd_buffer_commit(ndice_buffer *buffer, size_t length);

void nd_buffer_add(ndice_buffer *buffer, const char *text, size_t length);
void nd_buffer_add_text(ndice_buffer *buffer, const char *text);
/* As printf writes it in the C locale, whatever the caller's is. */
__attribute__((format(printf, 2, 3))) void nd_buffer_add_format(ndice_buffer *buffer,
                                                                const char *format, ...);
void nd_buffer_add_repeated(ndice_buffer *buffer, char character, size_t count);
void nd_buffer_add_integer(ndice_buffer *buffer, int64_t value);
void nd_buffer_add_mpz(ndice_buffer *buffer, const mpz_t value);

ndice_status nd_buffer_status(const ndice_buffer *buffer);

/* Hands the text over, for ndice_text_free, or NULL after a failure. The buffer is left empty. */
ndice_status nd_buffer_take(char **text, ndice_buffer *buffer);

void nd_buffer_release(ndice_buffer *buffer);

#endif
