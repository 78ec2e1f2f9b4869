/* Typing, and checking that the text has arrived. */
#include "base/fault.h"
#include "device/field.h"
#include "device/formatting.h"
#include "device/settle.h"
#include "device/state.h"
#include "screen/rect.h"
#include "screen/secret.h"

#include <string.h>

/* One call of device_type. */
typedef struct {
    Device *device;
    Arena *step;
    const Screen *before;
    const ScreenElement *field; /* of `before` */
    const char *text;
    const char *masked; /* `text` as a screen shows it */
} Typing;

static const char *value_of(const ScreenElement *field)
{
    return field->whole_value ? field->whole_value : "";
}

/* The field as the latest screen has it; NULL if it has gone. */
static const ScreenElement *typed_field(const Typing *typing)
{
    return field_find(typing->before, typing->field, typing->device->screen);
}

static bool holds_text(const ScreenElement *field, const char *text)
{
    if (field->state & ELEMENT_PASSWORD) /* only whether it is empty can be seen */
        return !field->value == !*text;
    return g_str_equal(value_of(field), text);
}

/* The field that follows `box` on its line, as in a row of boxes for a code; NULL if none does. */
static const ScreenElement *next_box(const Screen *screen, const ScreenElement *box)
{
    for (int id = box->id + 1; id <= screen->count; id++) {
        const ScreenElement *next = screen_element(screen, id);
        if (!rect_shares_line(box->rect, next->rect))
            return NULL;
        if (next->state & ELEMENT_EDITABLE)
            return next;
    }
    return NULL;
}

static bool has_changed(const Typing *typing, const ScreenElement *box)
{
    const ScreenElement *earlier = field_find(typing->device->screen, box, typing->before);
    return !earlier || !g_str_equal(value_of(earlier), value_of(box));
}

/* A field that held its value before has nothing of the text, unless each box is one character and
 * the same character was typed again. */
static bool may_hold_part(const Typing *typing, const ScreenElement *first,
                          const ScreenElement *box)
{
    if (box == first || has_changed(typing, box))
        return true;
    return strlen(value_of(first)) == 1 && strlen(value_of(box)) == 1;
}

/* Joins the values of `*box` and the boxes after it, until they spell the text or one is empty.
 * Leaves `*box` at the first that was not joined, or NULL. */
static const char *join_boxes(const Typing *typing, const ScreenElement **box)
{
    GString *joined = arena_string(typing->step);
    const ScreenElement *first = *box;
    while (*box && (*box)->whole_value && may_hold_part(typing, first, *box)) {
        if (formatting_keeps_text(typing->text, joined->str))
            break;
        g_string_append(joined, (*box)->whole_value);
        *box = next_box(typing->device->screen, *box);
    }
    return joined->str;
}

/* Android sets a field's whole text at once, so the first box cuts it. If the app has moved the
 * focus to the next box, what was cut is typed there, and so on. */
static bool fill_following_boxes(const Typing *typing, GError **error)
{
    for (size_t done = 0;;) {
        const ScreenElement *box = typed_field(typing);
        const char *arrived = join_boxes(typing, &box);
        bool has_advanced = strlen(arrived) > done && g_str_has_prefix(typing->text, arrived);
        if (!has_advanced || !box || box->value || !(box->state & ELEMENT_FOCUSED))
            return true;
        done = strlen(arrived);
        if (!typing->text[done])
            return true;
        if (!field_fill(typing->device, typing->step, box, typing->text + done, error))
            return false;
        if (!device_settle(typing->device, typing->step, error))
            return false;
    }
}

static bool is_spread_over_boxes(const Typing *typing, const ScreenElement *field)
{
    return *typing->text && formatting_keeps_text(typing->text, join_boxes(typing, &field));
}

/* Its letters and digits, without a prompt's sign or a blinking cursor. */
static const char *without_symbols(Arena *arena, const char *text)
{
    GString *kept = arena_string(arena);
    for (const char *at = text; at && *at; at = g_utf8_next_char(at)) {
        if (g_unichar_isalnum(g_utf8_get_char(at)))
            g_string_append_unichar(kept, g_utf8_get_char(at));
    }
    return kept->str;
}

static int count_labels(Arena *arena, const Screen *screen, const char *wanted)
{
    int count = 0;
    for (int i = 0; i < screen->count; i++)
        count += g_str_equal(without_symbols(arena, screen->elements[i].whole_label), wanted);
    return count;
}

/* Whether `label` is new, and is the text by itself or an earlier label with the text added. An
 * error that quotes the text is neither. */
static bool is_echo(const Typing *typing, const char *label)
{
    Arena *arena = typing->step;
    const char *at = label ? g_strrstr(label, typing->masked) : NULL;
    if (!at || *without_symbols(arena, at + strlen(typing->masked)))
        return false;
    const char *whole = without_symbols(arena, label);
    if (count_labels(arena, typing->device->screen, whole) <=
        count_labels(arena, typing->before, whole))
        return false;
    const char *start = without_symbols(arena, arena_copy(arena, label, at - label));
    return !*start || count_labels(arena, typing->before, start) > 0;
}

/* A terminal or a code editor takes keys through a field that it empties, and draws the text
 * itself. The last key may stay in the field. */
static bool is_echoed_elsewhere(const Typing *typing, const ScreenElement *field)
{
    const char *left = value_of(field);
    if (!*typing->text || g_utf8_strlen(left, -1) > 1 || !g_str_has_suffix(typing->text, left))
        return false;
    const Screen *now = typing->device->screen;
    for (int i = 0; i < now->count; i++) {
        if (is_echo(typing, now->elements[i].whole_label))
            return true;
    }
    return false;
}

/* From now on, `shown` is masked as the secret itself is. */
static bool mask_formatted_secret(const Typing *typing, const char *shown, GError **error)
{
    Device *device = typing->device;
    size_t count = 0;
    while (device->secrets[count].text)
        count++;
    ScreenSecret *secrets = ARENA_NEW(device->arena, ScreenSecret, count + 2);
    memcpy(secrets, device->secrets, count * sizeof *secrets);
    secrets[count].text = arena_strdup(device->arena, shown);
    secrets[count].mask = arena_strdup(device->arena, typing->masked);
    device->secrets = secrets;
    messages_mask(&device->messages, secrets);
    return settle_read_once(device, typing->step, error);
}

/* A box after the field counts only if the typing has changed it. NULL if the field is empty. */
static const ScreenElement *last_filled_box(const Typing *typing)
{
    const ScreenElement *last = typed_field(typing);
    if (!last)
        return NULL;
    const Screen *now = typing->device->screen;
    for (const ScreenElement *box = next_box(now, last); box && box->value;
         box = next_box(now, box)) {
        if (!has_changed(typing, box))
            break;
        last = box;
    }
    return last->value ? last : NULL;
}

/* Part of a secret cannot be masked, so it must not stay on the screen. */
static bool empty_boxes(const Typing *typing, GError **error)
{
    int emptied_id = G_MAXINT;
    for (const ScreenElement *box = last_filled_box(typing); box; box = last_filled_box(typing)) {
        if (box->id >= emptied_id)
            break;
        emptied_id = box->id;
        if (!field_fill(typing->device, typing->step, box, "", error))
            return false;
        if (!device_settle(typing->device, typing->step, error))
            return false;
    }
    return true;
}

static bool check_typed_text(const Typing *typing, const char **formatted, GError **error)
{
    /* A field may have gone because it was filled. */
    const ScreenElement *field = typed_field(typing);
    if (!field || holds_text(field, typing->masked))
        return true;
    const bool is_secret = !g_str_equal(typing->masked, typing->text);
    const char *shown = value_of(field);
    if (formatting_keeps_text(typing->masked, shown)) {
        *formatted = shown;
        return true;
    }
    if (is_secret && formatting_keeps_text(typing->text, shown))
        return mask_formatted_secret(typing, shown, error);
    if (!is_secret && is_spread_over_boxes(typing, field))
        return true;

    bool is_echoed = is_echoed_elsewhere(typing, field);
    if (is_secret && !empty_boxes(typing, error))
        return false;
    if (is_echoed)
        return true;
    return FAULT(error, FAULT_ABORTED, "the field does not hold exactly what was typed%s",
                 is_secret ? ", and was emptied" : "");
}

bool device_type(Device *device, Arena *step, const ScreenElement *field, const char *text,
                 const char **formatted, GError **error)
{
    const Typing typing = {
        .device = device,
        .step = step,
        .before = device->screen,
        .field = field,
        .text = text,
        .masked = secret_mask(step, device->secrets, text),
    };
    *formatted = NULL;
    if (!field_fill(device, step, field, text, error))
        return false;
    if (!device_settle(device, step, error))
        return false;
    if (!fill_following_boxes(&typing, error))
        return false;
    return check_typed_text(&typing, formatted, error);
}
