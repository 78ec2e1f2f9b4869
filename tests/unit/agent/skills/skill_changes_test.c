/* Teaches one tap on a real app's page source, changes the source, and sees where a replay would
 * tap. What is right is known from the changed tree, and not from the screen's list. The sources
 * are not ours to ship, so this skips without them. */
#include "check/check.h"
#include "flow/replay.h"
#include "flow/target.h"
#include "learn/learn.h"
#include "screen/rect.h"
#include "text_match/text_match.h"
#include "view_tree.h"

#include <stdlib.h>

enum { MOST_SEEDS = 1000000 };
enum { USUAL_CASES = 200 }; /* of each change; WHYTAP_CHANGE_CASES sets another number */

typedef struct {
    Arena *arena;
    GRand *random;
    View *root;
    View *target;
    const ScreenElement *element; /* the target, before the change */
    const Screen *screen;
    const View *right; /* where a tap may land; NULL if any is wrong */
} Case;

static int pick(const Case *test, guint count)
{
    return g_rand_int_range(test->random, 0, (gint32)count);
}

static int by_top(const void *a, const void *b)
{
    return (*(View *const *)a)->rect.y - (*(View *const *)b)->rect.y;
}

/* The view's siblings and itself, from the top, if they lie one below another in full sight. */
static GPtrArray *column_of(const Case *test, View *view)
{
    GPtrArray *column = arena_list(test->arena);
    Rect sight =
        rect_intersect(view->parent->rect, (Rect){0, 0, test->screen->width, test->screen->height});
    for (guint i = 0; i < view->parent->children->len; i++) {
        View *other = view->parent->children->pdata[i];
        if (!rect_is_empty(other->rect) && rect_encloses(sight, other->rect) &&
            other->rect.width == view->rect.width && other->rect.x == view->rect.x &&
            g_strcmp0(json_doc_text(other->attributes, "visible"), "false") != 0)
            g_ptr_array_add(column, other);
    }
    g_ptr_array_sort(column, by_top);
    for (guint i = 1; i < column->len; i++) {
        if (((View *)column->pdata[i])->rect.y <
            rect_bottom(((View *)column->pdata[i - 1])->rect) - 1)
            return NULL;
    }
    return column->len > 1 && g_ptr_array_find(column, view, NULL) ? column : NULL;
}

static const char *const text_keys[] = {"text", "content-desc", "label", "name", "hint"};

static bool says(const Case *test, View *item, const char *words)
{
    const GPtrArray *all = views_list(test->arena, item);
    for (guint i = 0; i < all->len; i++) {
        for (size_t k = 0; k < G_N_ELEMENTS(text_keys); k++) {
            if (g_strcmp0(json_doc_text(((View *)all->pdata[i])->attributes, text_keys[k]),
                          words) == 0)
                return true;
        }
    }
    return false;
}

/* The list item that holds the target, and the column that it is in. */
static View *find_item(const Case *test, GPtrArray **column)
{
    for (View *view = test->target; view->parent; view = view->parent) {
        if ((*column = column_of(test, view)))
            return view;
    }
    return NULL;
}

static void stack(const GPtrArray *column, int top)
{
    for (guint i = 0; i < column->len; i++) {
        View *view = column->pdata[i];
        views_shift(view, 0, top - view->rect.y);
        top += view->rect.height;
    }
}

static int top_of(const GPtrArray *column)
{
    return ((View *)column->pdata[0])->rect.y;
}

/* Each change returns false if it does not apply to the target. */

/* Another phone, on which everything is somewhere else. */
static bool move(Case *test)
{
    double across = g_rand_double_range(test->random, 0.6, 1.6);
    double down = across * g_rand_double_range(test->random, 0.85, 1.2);
    const GPtrArray *all = views_list(test->arena, test->root);
    for (guint i = 0; i < all->len; i++) {
        Rect *rect = &((View *)all->pdata[i])->rect;
        *rect = rect_from_edges(rect->x * across, rect->y * down, rect_right(*rect) * across,
                                rect_bottom(*rect) * down);
    }
    return !rect_holds(test->target->rect, test->element->touch);
}

static bool reorder(Case *test)
{
    GPtrArray *column;
    if (!find_item(test, &column))
        return false;
    int top = top_of(column);
    for (guint i = column->len - 1; i > 0; i--)
        g_ptr_array_add(column, g_ptr_array_steal_index(column, (guint)pick(test, i + 1)));
    stack(column, top);
    return !rect_holds(test->target->rect, test->element->touch);
}

/* To a name that holds the old one, which is the hard kind. */
static bool rename_it(Case *test)
{
    const char *name = target_parts(test->arena, test->element->label)[0];
    if (!name || !says(test, test->target, name))
        return false;
    const GPtrArray *all = views_list(test->arena, test->target);
    bool at_end = pick(test, 2);
    for (guint i = 0; i < all->len; i++) {
        json_t *attributes = ((View *)all->pdata[i])->attributes;
        for (size_t k = 0; k < G_N_ELEMENTS(text_keys); k++) {
            const char *text = json_doc_text(attributes, text_keys[k]);
            if (text && *text)
                json_object_set_new(attributes, text_keys[k],
                                    json_sprintf(at_end ? "%s backup" : "Erase %s", text));
        }
    }
    test->right = NULL;
    return true;
}

/* The views of an item that have a text, in order. */
static GPtrArray *texts_of(const Case *test, View *item)
{
    const GPtrArray *all = views_list(test->arena, item);
    GPtrArray *texts = arena_list(test->arena);
    for (guint i = 0; i < all->len; i++) {
        const json_t *attributes = ((View *)all->pdata[i])->attributes;
        if (json_string_length(json_object_get(attributes, "text")) > 0 ||
            json_string_length(json_object_get(attributes, "label")) > 0)
            g_ptr_array_add(texts, all->pdata[i]);
    }
    return texts;
}

static void swap_text(View *a, View *b)
{
    for (size_t k = 0; k < G_N_ELEMENTS(text_keys); k++) {
        g_autofree char *of_a = g_strdup(json_doc_text(a->attributes, text_keys[k]));
        const char *of_b = json_doc_text(b->attributes, text_keys[k]);
        json_object_set_new(a->attributes, text_keys[k], json_string(of_b ? of_b : ""));
        json_object_set_new(b->attributes, text_keys[k], json_string(of_a ? of_a : ""));
    }
}

/* Swaps the name of the target's row with another's, or else all their other texts: their statuses
 * and numbers. The right row is the one that has the name afterwards. */
static bool swap_texts(Case *test, bool swaps_names)
{
    GPtrArray *column;
    View *item = find_item(test, &column);
    View *other = item ? column->pdata[pick(test, column->len)] : NULL;
    if (other == item)
        return false;
    const GPtrArray *own = texts_of(test, item), *others = texts_of(test, other);
    const char *name = target_parts(test->arena, test->element->label)[0];
    if (own->len < 2 || own->len != others->len || !name || !says(test, own->pdata[0], name) ||
        says(test, other, name))
        return false;
    for (guint i = 0; i < own->len; i++) {
        if (says(test, own->pdata[i], name) == swaps_names)
            swap_text(own->pdata[i], others->pdata[i]);
    }
    test->right = swaps_names ? other : item;
    return true;
}

static bool swap_names(Case *test)
{
    return swap_texts(test, true);
}

static bool swap_details(Case *test)
{
    return swap_texts(test, false);
}

/* The field changes places with others, and any caption outside it stays behind. */
static bool part_from_caption(Case *test)
{
    return test->element->role == ROLE_FIELD && reorder(test);
}

/* The copy takes the place of another item. */
static bool duplicate(Case *test)
{
    GPtrArray *column;
    View *item = find_item(test, &column);
    int place = item ? pick(test, column->len) : 0;
    if (!item || column->pdata[place] == item ||
        ((View *)column->pdata[place])->rect.height < item->rect.height)
        return false;
    int top = top_of(column);
    g_ptr_array_remove(item->parent->children, column->pdata[place]);
    column->pdata[place] = views_copy(test->arena, item, item->parent);
    stack(column, top);
    return true;
}

/* The next item moves up into its place. */
static bool remove_it(Case *test)
{
    GPtrArray *column;
    View *item = pick(test, 2) ? find_item(test, &column) : NULL;
    View *gone = item ? item : test->target;
    g_ptr_array_remove(gone->parent->children, gone);
    if (item) {
        int top = top_of(column);
        g_ptr_array_remove(column, item);
        stack(column, top);
    }
    test->right = NULL;
    return true;
}

static void add_control(const Case *test, View *dialog, const char *kind, const char *text, int row)
{
    Rect rect = dialog->rect;
    rect.height /= 3;
    rect.y += row * rect.height;
    if (test->screen->kind == SCREEN_IOS)
        views_add(test->arena, dialog,
                  arena_printf(test->arena, "XCUIElementType%s", row ? kind : "StaticText"), rect,
                  json_pack("{ss ss}", "label", text, "visible", "true"));
    else
        views_add(test->arena, dialog, "node", rect,
                  json_pack("{ss ss+ ss ss*}", "text", text, "class", "android.widget.", kind,
                            "clickable", row ? "true" : "false", "package", test->screen->app));
}

/* One of its buttons has the target's own label. On Android it may be all that the source has. */
static bool cover(Case *test)
{
    const Screen *screen = test->screen;
    View *top = test->root->children->pdata[0];
    View *app = screen->kind == SCREEN_IOS && g_str_equal(top->name, "AppiumAUT")
                    ? top->children->pdata[0]
                    : top;
    Rect rect = {screen->width / 8, screen->height / 3, screen->width * 3 / 4, screen->height / 4};
    bool is_alone = screen->kind == SCREEN_ANDROID && pick(test, 2);
    if (is_alone)
        g_ptr_array_set_size(app->children, 0);
    View *dialog =
        screen->kind == SCREEN_IOS
            ? views_add(test->arena, app, "XCUIElementTypeAlert", rect,
                        json_pack("{ss}", "visible", "true"))
            : views_add(test->arena, app, "node", rect,
                        json_pack("{ss ss ss*}", "class", "android.widget.LinearLayout",
                                  "resource-id", "android:id/parentPanel", "package", screen->app));
    add_control(test, dialog, "TextView", "Erase everything?", 0);
    add_control(test, dialog, "Button", test->element->label ? test->element->label : "OK", 1);
    add_control(test, dialog, "Button", "Cancel", 2);
    test->right = NULL;
    return true;
}

/* False if the target holds no switch. */
static bool flip(View *target, Arena *arena)
{
    const GPtrArray *all = views_list(arena, target);
    bool has_switch = false;
    for (guint i = 0; i < all->len; i++) {
        View *view = all->pdata[i];
        bool is_ios = g_str_equal(view->name, "XCUIElementTypeSwitch");
        if (!is_ios && g_strcmp0(json_doc_text(view->attributes, "checkable"), "true") != 0)
            continue;
        const char *key = is_ios ? "value" : "checked", *on = is_ios ? "1" : "true";
        bool is_on = g_strcmp0(json_doc_text(view->attributes, key), on) == 0;
        json_object_set_new(view->attributes, key,
                            json_string(!is_on   ? on
                                        : is_ios ? "0"
                                                 : "false"));
        has_switch = true;
    }
    return has_switch;
}

static bool is_switch(const Case *test)
{
    return text_is_one_of(target_state(test->screen, test->element), "on|off");
}

static bool set_already(Case *test)
{
    test->right = NULL;
    return is_switch(test) && flip(test->target, test->arena);
}

/* The outermost of the smallest views around the element. */
static View *find_view(const Case *test)
{
    const GPtrArray *all = views_list(test->arena, test->root);
    View *best = NULL;
    for (guint i = 0; i < all->len; i++) {
        View *view = all->pdata[i];
        if (view->has_rect && rect_encloses(view->rect, test->element->rect) &&
            (!best || rect_area(view->rect) < rect_area(best->rect)))
            best = view;
    }
    return best;
}

static const Screen *screen_after_tap(const Case *test)
{
    if (!is_switch(test) || !flip(test->target, test->arena)) {
        Screen *next = ARENA_NEW(test->arena, Screen, 1);
        *next = (Screen){.kind = test->screen->kind, .page = "Next"};
        return next;
    }
    const Screen *flipped = views_screen(test->arena, test->root);
    flip(test->target, test->arena);
    return flipped;
}

/* Half of the goals name the target, which makes it a parameter where it is among like items. */
static const Skill *teach(const Case *test, const Screen *after)
{
    Arena *arena = test->arena;
    const char *name = target_parts(arena, test->element->label)[0];
    Recording *recording = recording_new(arena, test->screen);
    const json_t *arguments =
        json_doc_adopt(arena, json_pack("{si}", "element", test->element->id));
    recording_add(recording, &(RecordedStep){.tool = "tap", .arguments = arguments}, test->screen,
                  after);
    const char *goal = name && pick(test, 2) ? arena_printf(arena, "Go to %s", name) : "Do it";
    return learn_skill(arena, &(Lesson){.goal = goal, .recording = recording}, NULL);
}

typedef struct {
    int cases, right, wrong, left_alone, asked, unlearned;
} Tally;

static void try_case(Tally *tally, Case *test, bool (*change)(Case *))
{
    Arena *arena = test->arena;
    test->element = &test->screen->elements[pick(test, (guint)test->screen->count)];
    if (!(test->element->role & (ROLE_BUTTON | ROLE_ROW | ROLE_LINK | ROLE_TAB | ROLE_FIELD |
                                 ROLE_SWITCH | ROLE_CHECKBOX | ROLE_RADIO)) ||
        (test->element->state & ELEMENT_DISABLED) ||
        !(test->right = test->target = find_view(test)))
        return;
    const Screen *after = screen_after_tap(test);
    if (!change(test))
        return;
    const Skill *skill = teach(test, after);
    tally->cases++;
    tally->unlearned += !skill;
    if (!skill && (change == move || change == reorder))
        print_message("on \"%s\", no target for %s\n", test->screen->page,
                      screen_render_element(arena, test->element));
    const Screen *screen = skill ? views_screen(arena, test->root) : NULL;
    if (!screen)
        return;

    Move next = replay_next(&(Replay){.skill = skill, .values = skill_examples(arena, skill)},
                            arena, screen);
    const ScreenElement *tapped =
        next.kind == MOVE_STEP
            ? screen_element(screen, json_integer_value(json_object_get(next.arguments, "element")))
            : NULL;
    bool is_right = tapped && test->right && rect_holds(test->right->rect, tapped->touch);
    tally->right += is_right;
    tally->wrong += tapped && !is_right;
    tally->asked += next.kind == MOVE_ASK;
    tally->left_alone += next.kind == MOVE_NEEDLESS;
    if (tapped ? !is_right : next.kind != MOVE_ASK && (change == move || change == reorder))
        print_message("on \"%s\", for %s: %s\n", test->screen->page,
                      target_describe(arena, skill->steps[0]->target, skill_examples(arena, skill)),
                      tapped          ? "A WRONG TAP"
                      : next.mismatch ? next.mismatch
                                      : "it would scroll");
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void load(GPtrArray *roots, GPtrArray *screens, Arena *arena)
{
    const char *folder = check_test_data(arena, "screens");
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    GPtrArray *paths = arena_list(arena);
    for (const char *name; (name = g_dir_read_name(dir));)
        g_ptr_array_add(paths, arena_printf(arena, "%s/%s", folder, name));
    g_ptr_array_sort(paths, by_name);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *bytes = NULL;
        gsize size = 0;
        bool is_source = g_str_has_suffix(paths->pdata[i], ".xml");
        assert_true(!is_source || g_file_get_contents(paths->pdata[i], &bytes, &size, NULL));
        View *root = is_source ? views_parse(arena, bytes, size) : NULL;
        const Screen *screen = root ? views_screen(arena, root) : NULL;
        if (screen && screen->count > 0) {
            g_ptr_array_add(roots, root);
            g_ptr_array_add(screens, (void *)screen);
        }
    }
    assert_true(roots->len >= 20);
}

static Tally try_many(Arena *arena, const char *name, bool (*change)(Case *))
{
    GPtrArray *roots = arena_list(arena), *screens = arena_list(arena);
    load(roots, screens, arena);
    const char *wanted = g_getenv("WHYTAP_CHANGE_CASES");
    Tally tally = {0};
    for (guint seed = 0; tally.cases < (wanted ? strtol(wanted, NULL, 10) : USUAL_CASES); seed++) {
        assert_true(seed < MOST_SEEDS);
        g_autoptr(Arena) scratch = arena_new();
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        guint source = seed % roots->len;
        Case test = {scratch, random, views_copy(scratch, roots->pdata[source], NULL),
                     .screen = screens->pdata[source]};
        try_case(&tally, &test, change);
    }
    print_message(
        "%s: %d cases, %d right taps, %d wrong, %d left alone, %d asked, %d not learned\n", name,
        tally.cases, tally.right, tally.wrong, tally.left_alone, tally.asked, tally.unlearned);
    assert_int_equal(tally.wrong, 0);
    return tally;
}

TEST(a_target_that_has_moved_or_is_in_another_order_is_found_or_left_to_the_model)
{
    Tally moved = try_many(arena, "moved", move), reordered = try_many(arena, "reordered", reorder);
    /* Half of the goals do not name their target, and a new order puts those in doubt. */
    assert_true(moved.right * 100 >= moved.cases * 85);
    assert_true(reordered.right * 100 >= reordered.cases * 45);
    assert_true((reordered.right + reordered.asked) * 100 >= reordered.cases * 95);
}

TEST(a_target_that_is_renamed_duplicated_removed_or_covered_is_never_mistaken)
{
    try_many(arena, "renamed", rename_it);
    try_many(arena, "duplicated", duplicate);
    try_many(arena, "removed", remove_it);
    try_many(arena, "covered", cover);
}

TEST(swapped_names_statuses_numbers_and_captions_lead_to_no_wrong_tap)
{
    assert_true(try_many(arena, "names swapped", swap_names).right > 0);
    assert_true(try_many(arena, "details swapped", swap_details).right > 0);
    assert_true(try_many(arena, "field moved", part_from_caption).right > 0);
}

TEST(a_switch_that_is_set_already_is_left_alone)
{
    Tally tally = try_many(arena, "set already", set_already);
    /* A switch with only a guessed label and no stable neighbour is a judged step. */
    assert_int_equal(tally.left_alone + tally.asked, tally.cases);
    assert_true(tally.left_alone * 100 >= tally.cases * 90);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_target_that_has_moved_or_is_in_another_order_is_found_or_left_to_the_model),
        cmocka_unit_test(a_target_that_is_renamed_duplicated_removed_or_covered_is_never_mistaken),
        cmocka_unit_test(swapped_names_statuses_numbers_and_captions_lead_to_no_wrong_tap),
        cmocka_unit_test(a_switch_that_is_set_already_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
