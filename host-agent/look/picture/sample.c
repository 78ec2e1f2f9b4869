/* Tells whether two pictures differ. */
#include "picture/picture.h"
#include "picture/pixels.h"
#include "screen/rect.h"

enum {
    CELL = 8, /* pixels along a side */
    CHANNELS = 3,
    /* Of 255, in a cell's mean. Two black pixels on white reach it, and dithering does not. */
    MIN_DIFFERENCE = 7,
    STATUS_BAR_PERCENT = 6,
};

typedef struct {
    guchar mean[CHANNELS];
    bool ignored;
} Cell;

struct PictureSample {
    int columns, rows;
    Cell *cells;
};

static Cell sample_cell(const WebPPicture *pixels, int column, int row)
{
    guint sums[CHANNELS] = {0};
    for (int y = row * CELL; y < (row + 1) * CELL; y++) {
        for (int x = column * CELL; x < (column + 1) * CELL; x++) {
            for (int channel = 0; channel < CHANNELS; channel++)
                sums[channel] += pixels->argb[y * pixels->argb_stride + x] >> (8 * channel) & 0xFF;
        }
    }
    Cell cell = {0};
    for (int channel = 0; channel < CHANNELS; channel++)
        cell.mean[channel] = (guchar)(sums[channel] / (CELL * CELL));
    return cell;
}

static void ignore(PictureSample *sample, Rect area)
{
    area = rect_intersect(area, (Rect){0, 0, sample->columns * CELL, sample->rows * CELL});
    for (int row = area.y / CELL; row * CELL < rect_bottom(area); row++) {
        for (int column = area.x / CELL; column * CELL < rect_right(area); column++)
            sample->cells[row * sample->columns + column].ignored = true;
    }
}

PictureSample *picture_sample(Arena *arena, const Picture *picture, const Screen *screen)
{
    const WebPPicture *pixels = &picture->pixels;
    PictureSample *sample = ARENA_NEW(arena, PictureSample, 1);
    sample->columns = pixels->width / CELL;
    sample->rows = pixels->height / CELL;
    sample->cells = ARENA_NEW(arena, Cell, (size_t)sample->columns * sample->rows);
    for (int i = 0; i < sample->columns * sample->rows; i++)
        sample->cells[i] = sample_cell(pixels, i % sample->columns, i / sample->columns);

    if (screen->kind != SCREEN_WEB)
        ignore(sample, (Rect){0, 0, pixels->width, pixels->height * STATUS_BAR_PERCENT / 100});
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        bool has_caret = element->role == ROLE_FIELD && element->state & ELEMENT_FOCUSED;
        if (has_caret || element->state & ELEMENT_VOLATILE)
            ignore(sample, pixels_rect_of(pixels, screen, element->rect, 1));
    }
    return sample;
}

const char *picture_sample_digest(Arena *arena, const PictureSample *sample)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (int i = 0; i < sample->columns * sample->rows; i++) {
        if (!sample->cells[i].ignored)
            g_checksum_update(checksum, sample->cells[i].mean, CHANNELS);
    }
    return arena_strdup(arena, g_checksum_get_string(checksum));
}

static bool cells_differ(const Cell *a, const Cell *b)
{
    if (a->ignored || b->ignored)
        return false;
    for (int channel = 0; channel < CHANNELS; channel++) {
        if (ABS(a->mean[channel] - b->mean[channel]) >= MIN_DIFFERENCE)
            return true;
    }
    return false;
}

bool picture_samples_differ(const PictureSample *a, const PictureSample *b)
{
    if (a->columns != b->columns || a->rows != b->rows)
        return true;
    for (int i = 0; i < a->columns * a->rows; i++) {
        if (cells_differ(&a->cells[i], &b->cells[i]))
            return true;
    }
    return false;
}
