#include "screen/native/reading_order.h"

#include "screen/rect.h"

enum {
    /* What is taller than its neighbour by more than this is a column beside several lines. */
    LINE_HEIGHT_RATIO = 4
};

static Rect extent_at(const void *slot)
{
    return (*(Node *const *)slot)->extent;
}

static int compare_tops(const void *a, const void *b)
{
    return extent_at(a).y - extent_at(b).y;
}

static int compare_lefts(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return extent_at(a).x - extent_at(b).x;
}

static bool are_in_line(Rect a, Rect b)
{
    return rect_shares_line(a, b) &&
           MAX(a.height, b.height) <= LINE_HEIGHT_RATIO * MIN(a.height, b.height);
}

/* Both of GLib's sorts are stable. */
void reading_order_sort(GPtrArray *nodes)
{
    g_ptr_array_sort(nodes, compare_tops);
    for (guint first = 0, end = 1; first < nodes->len; first = end++) {
        Rect line = extent_at(&nodes->pdata[first]);
        while (end < nodes->len && are_in_line(line, extent_at(&nodes->pdata[end])))
            end++;
        g_qsort_with_data(&nodes->pdata[first], (int)(end - first), sizeof(void *), compare_lefts,
                          NULL);
    }
}
