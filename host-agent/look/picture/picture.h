/* A device's screenshot, made small and safe to keep. Pure: bytes in, bytes out. */
#pragma once

#include "screen/screen.h"

enum { PICTURE_LONGEST_SIDE = 1024 };

typedef struct Picture Picture;

/* Decodes a PNG of `screen`, blacks out what shows a secret or a password, and scales it down to at
 * most PICTURE_LONGEST_SIDE pixels. Fails with INVALID_ARGUMENT. */
Picture *picture_new(Arena *arena, GBytes *png, const Screen *screen, GError **error);

/* In pixels. */
int picture_width(const Picture *picture);
int picture_height(const Picture *picture);

/* WebP is the smaller by far, and PNG is what every model server takes. */
GBytes *picture_to_webp(Arena *arena, const Picture *picture);
GBytes *picture_to_png(Arena *arena, const Picture *picture);

/* The PNG for a model: each element of `screen` but texts has an outline and its number. */
GBytes *picture_to_marked_png(Arena *arena, const Picture *picture, const Screen *screen);

/* A picture's colours on a coarse grid, small enough to keep until the next step. */
typedef struct PictureSample PictureSample;

PictureSample *picture_sample(Arena *arena, const Picture *picture, const Screen *screen);

/* Whether a person would see a difference. A phone's status bar, the focused field, whose caret
 * blinks, and elements that change by themselves do not count. */
bool picture_samples_differ(const PictureSample *a, const PictureSample *b);

/* A digest of the parts that count. */
const char *picture_sample_digest(Arena *arena, const PictureSample *sample);
