#include "flow/check.h"

#include "flow/mention.h"
#include "flow/page.h"
#include "flow/target.h"
#include "screen/words.h"
#include "skill/wording.h"

bool check_is_shown(const Screen *screen, const char *text)
{
    g_autoptr(Arena) arena = arena_new();
    const char *folded = words_fold(arena, text);
    for (int i = 0; folded && i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        if (mention_in_any_case(element->label, folded) ||
            (!(element->state & ELEMENT_EDITABLE) && mention_in_any_case(element->value, folded)))
            return true;
    }
    return false;
}

static const char *check_element(Arena *arena, const Pb__Sign *sign, const char *text,
                                 const CheckContext *evidence)
{
    const Pb__Target *target = sign->target ? sign->target : evidence->target;
    const char *name = target_describe(arena, target, evidence->values);
    const GPtrArray *found = target_find(arena, evidence->screen, target, evidence->values);
    if (found->len == 0)
        return arena_printf(arena, "the screen has no %s", name);
    for (guint i = 0; i < found->len; i++) {
        const ScreenElement *element = found->pdata[i];
        const char *state = target_state(evidence->screen, element);
        const char *value = element->whole_value ? element->whole_value : "";
        if (sign->kind == CHECK_KIND(STATE) && g_strcmp0(state, text) != 0)
            return arena_printf(arena, "%s is %s", name,
                                state ? state : arena_printf(arena, "not %s", text));
        if (sign->kind == CHECK_KIND(VALUE) &&
            g_strcmp0(words_fold(arena, value), words_fold(arena, text)) != 0)
            return arena_printf(arena, "%s holds \"%s\" and not \"%s\"", name, value, text);
    }
    return NULL;
}

static const char *check_one(Arena *arena, const Pb__Sign *sign, const CheckContext *evidence)
{
    const char *text = wording_fill(arena, sign->text, evidence->values);
    const char *page = page_name(arena, evidence->screen);
    switch (sign->kind) {
    case CHECK_KIND(SHOWS):
        return check_is_shown(evidence->screen, text)
                   ? NULL
                   : arena_printf(arena, "the screen does not show \"%s\"", text);
    case CHECK_KIND(HIDES):
        return check_is_shown(evidence->screen, text)
                   ? arena_printf(arena, "the screen shows \"%s\"", text)
                   : NULL;
    case CHECK_KIND(PAGE):
        return page_fits(text, page)
                   ? NULL
                   : arena_printf(arena, "the page is \"%s\" and not \"%s\"", page, text);
    case CHECK_KIND(CHANGED):
        return evidence->has_changed ? NULL : "the screen did not change";
    default:
        return check_element(arena, sign, text, evidence);
    }
}

const char *checks_find_mismatch(Arena *arena, Pb__Sign *const *signs, size_t count,
                                 const CheckContext *evidence)
{
    const char *mismatch = NULL;
    for (size_t i = 0; i < count && !mismatch; i++)
        mismatch = check_one(arena, signs[i], evidence);
    return mismatch;
}
