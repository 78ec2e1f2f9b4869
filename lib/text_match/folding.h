/* Reads a text as the characters that are compared. Private to this folder. */
#pragma once

#include "text_match/text_match.h"

enum { FOLDED_READER_CAPACITY = 32 };

typedef struct {
    const char *rest; /* what has not been read */
    TextCase sensitivity;
    gunichar pending[FOLDED_READER_CAPACITY]; /* one letter with its accents, decomposed */
    int count, next;
} FoldedReader;

void folded_reader_init(FoldedReader *reader, const char *text, TextCase sensitivity);

/* 0 at the end. A run of white space is one space. */
gunichar folded_reader_next(FoldedReader *reader);

/* Whether the reader is between two of the text's characters, and not between a letter and its
 * accent. */
bool folded_reader_is_at_boundary(const FoldedReader *reader);

/* Past any white space and invisible characters. */
const char *folding_skip_blank(const char *text);
