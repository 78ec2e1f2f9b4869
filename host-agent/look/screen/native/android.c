#include "screen/native/android.h"

#include "screen/rect.h"
#include "screen/words.h"

#include <string.h>

/* Apps subclass views freely, but keep the end of the name. The first match counts. */
static const struct {
    const char *suffix;
    Role role;
    NodeTraits traits;
} CLASSES[] = {
    {"EditText", ROLE_FIELD, NODE_CLICKABLE},
    {"AutoCompleteTextView", ROLE_FIELD, NODE_CLICKABLE},
    {"SearchAutoComplete", ROLE_FIELD, NODE_CLICKABLE},
    {"CheckBox", ROLE_CHECKBOX, 0},
    {"RadioButton", ROLE_RADIO, 0},
    {"Switch", ROLE_SWITCH, 0},
    {"SwitchCompat", ROLE_SWITCH, 0},
    {"ToggleButton", ROLE_SWITCH, 0},
    {"Button", ROLE_BUTTON, 0},
    {"Spinner", ROLE_SELECT, NODE_CLICKABLE},
    {"SeekBar", ROLE_SLIDER, NODE_CLICKABLE},
    {"RatingBar", ROLE_SLIDER, NODE_CLICKABLE},
    {"NumberPicker", ROLE_PICKER, NODE_COLLECTION},
    {"ProgressBar", ROLE_PROGRESS, NODE_SPINNER},
    {"ImageView", ROLE_IMAGE, 0},
    {".Image", ROLE_IMAGE, 0},
    {"$Tab", ROLE_TAB, NODE_CLICKABLE},
    {"RecyclerView", ROLE_NONE, NODE_COLLECTION},
    {"ListView", ROLE_NONE, NODE_COLLECTION},
    {"GridView", ROLE_NONE, NODE_COLLECTION},
    {"ScrollView", ROLE_NONE, NODE_COLLECTION},
    {"ViewPager", ROLE_NONE, NODE_COLLECTION},
    {"WebView", ROLE_NONE, NODE_COLLECTION | NODE_SELF_DRAWN},
    {"SurfaceView", ROLE_NONE, NODE_SELF_DRAWN},
    {"TextureView", ROLE_NONE, NODE_SELF_DRAWN},
    {"VideoView", ROLE_NONE, NODE_SELF_DRAWN},
    {"MapView", ROLE_NONE, NODE_SELF_DRAWN},
    {"widget.Toast", ROLE_NONE, NODE_TOAST},
    {"Toolbar", ROLE_NONE, NODE_TITLE},
    {"KeyboardView", ROLE_NONE, NODE_KEYBOARD},
    {"Dialog", ROLE_NONE, NODE_MODAL},
};

/* The ends of resource ids that the platform and its libraries give. */
static const struct {
    const char *suffix;
    NodeTraits traits;
} IDS[] = {
    {"/action_bar", NODE_TITLE},
    {"toolbar", NODE_TITLE},
    {"/alertTitle", NODE_TITLE},
    {"/parentPanel", NODE_MODAL},
    {"/grant_dialog", NODE_MODAL},
    {"android:id/inputArea", NODE_KEYBOARD},
    {"systemui:id/status_bar", NODE_IGNORED},
    {"systemui:id/navigation_bar_frame", NODE_IGNORED},
};

static const char *const KEYBOARD_PACKAGES[] = {"inputmethod", "keyboard", "honeyboard",
                                                "swiftkey"};

static const struct {
    const char *attribute;
    const char *value;
    ElementState state;
    NodeTraits traits;
} FLAGS[] = {
    {"clickable", "true", 0, NODE_CLICKABLE},        {"long-clickable", "true", 0, NODE_FOCUSABLE},
    {"focusable", "true", 0, NODE_FOCUSABLE},        {"displayed", "false", 0, NODE_INVISIBLE},
    {"visible-to-user", "false", 0, NODE_INVISIBLE}, {"enabled", "false", ELEMENT_DISABLED, 0},
    {"focused", "true", ELEMENT_FOCUSED, 0},         {"password", "true", ELEMENT_PASSWORD, 0},
    {"scrollable", "true", ELEMENT_SCROLLABLE, 0},   {"selected", "true", ELEMENT_SELECTED, 0},
};

/* "[left,top][right,bottom]" */
static Rect read_bounds(const char *at)
{
    double edges[4];
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) {
        char *end = NULL;
        at += strspn(at, "[], ");
        edges[i] = g_ascii_strtod(at, &end);
        if (end == at)
            return (Rect){0};
        at = end;
    }
    return rect_from_edges(edges[0], edges[1], edges[2], edges[3]);
}

static void read_kind(Node *node, const char *class_name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(CLASSES); i++) {
        if (g_str_has_suffix(class_name, CLASSES[i].suffix)) {
            node->element.role = CLASSES[i].role;
            node->traits |= CLASSES[i].traits;
            break;
        }
    }
    for (size_t i = 0; node->element.identifier && i < G_N_ELEMENTS(IDS); i++) {
        if (g_str_has_suffix(node->element.identifier, IDS[i].suffix))
            node->traits |= IDS[i].traits;
    }
    for (size_t i = 0; node->app && i < G_N_ELEMENTS(KEYBOARD_PACKAGES); i++) {
        if (strstr(node->app, KEYBOARD_PACKAGES[i]))
            node->traits |= NODE_KEYBOARD_APP;
    }
    if (g_strcmp0(node->app, "com.android.systemui") == 0)
        node->traits |= NODE_SYSTEM;
}

static void read_flags(Node *node, const XmlTag *tag)
{
    RawElement *element = &node->element;
    for (size_t i = 0; i < G_N_ELEMENTS(FLAGS); i++) {
        if (xml_is(tag, FLAGS[i].attribute, FLAGS[i].value)) {
            element->state |= FLAGS[i].state;
            node->traits |= FLAGS[i].traits;
        }
    }
    bool checked = xml_is(tag, "checked", "true");
    if (checked || xml_is(tag, "checkable", "true") || (element->role & ROLES_TOGGLE)) {
        element->state |= checked ? ELEMENT_CHECKED : ELEMENT_UNCHECKED;
        element->role = (element->role & ROLES_TOGGLE) ? element->role : ROLE_CHECKBOX;
    }
    if (element->state & ELEMENT_PASSWORD || xml_is(tag, "editable", "true"))
        element->role = ROLE_FIELD;
    if (element->role == ROLE_FIELD)
        node->traits |= NODE_CLICKABLE;
    /* The source does not say whether a bar is indeterminate; a round one with no number is. */
    if (xml_text(tag, "text") || element->rect.width > 2 * element->rect.height)
        node->traits &= ~NODE_SPINNER;
}

/* The constants are those of android.text.InputType. */
static InputKind read_input_kind(const XmlTag *tag)
{
    static const struct {
        int mask, value;
        InputKind kind;
    } types[] = {
        {0xF, 0x2, INPUT_NUMBER},   {0xF, 0x3, INPUT_PHONE},  {0xFFF, 0x21, INPUT_EMAIL},
        {0xFFF, 0xD1, INPUT_EMAIL}, {0xFFF, 0x11, INPUT_URL}, {0x2000F, 0x20001, INPUT_MULTILINE},
    };
    int type = rect_coordinate(xml_number(tag, "input-type"));
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if ((type & types[i].mask) == types[i].value)
            return types[i].kind;
    }
    return xml_is(tag, "multiline", "true") ? INPUT_MULTILINE : INPUT_PLAIN;
}

/* A list has `actions` only with Appium's setting includeA11yActionsInPageSource. */
static void read_scroll(RawElement *list, Arena *arena, const XmlTag *tag)
{
    static const struct {
        const char *action;
        ScreenMore side;
    } sides[] = {
        {"SCROLL_UP", SCREEN_MORE_ABOVE},
        {"SCROLL_DOWN", SCREEN_MORE_BELOW},
        {"SCROLL_LEFT", SCREEN_MORE_LEFT},
        {"SCROLL_RIGHT", SCREEN_MORE_RIGHT},
    };
    const char *actions = xml_text(tag, "actions");
    ScreenMore more = 0;
    for (size_t i = 0; actions && i < G_N_ELEMENTS(sides); i++) {
        if (strstr(actions, sides[i].action))
            more |= sides[i].side;
    }
    if (!more)
        return;
    ScrollPosition *scroll = ARENA_NEW(arena, ScrollPosition, 1);
    *scroll = (ScrollPosition){more, -1};
    list->scroll = scroll;
}

static void read_field(RawElement *field, Arena *arena, const XmlTag *tag)
{
    const char *text = xml_text(tag, "text");
    const char *hint = xml_text(tag, "hint");
    bool shows_hint = xml_text(tag, "showing-hint") ? xml_is(tag, "showing-hint", "true")
                                                    : g_strcmp0(text, hint) == 0;
    const char *name = words_join(arena, xml_text(tag, "content-desc"), shows_hint ? text : hint);
    field->label = words_join(arena, name, xml_text(tag, "error"));
    field->value = shows_hint ? NULL : arena_strdup(arena, text);
    field->input = read_input_kind(tag);
    if (field->state & ELEMENT_DISABLED)
        return;
    /* An app that fills a field from a picker keeps the focus, and so the keyboard, away from it.
     */
    bool refuses_focus = xml_is(tag, "focusable", "false") && !(field->state & ELEMENT_FOCUSED);
    bool is_read_only = refuses_focus || xml_is(tag, "editable", "false");
    field->state |= is_read_only ? ELEMENT_READ_ONLY : ELEMENT_EDITABLE;
}

static void read_texts(RawElement *element, Arena *arena, const XmlTag *tag)
{
    const char *text = xml_text(tag, "text");
    const char *description = xml_text(tag, "content-desc");
    if (element->role == ROLE_FIELD) {
        read_field(element, arena, tag);
    } else if (element->role == ROLE_SLIDER || element->role == ROLE_PROGRESS) {
        element->label = words_join(arena, description, NULL);
        element->value = words_join(arena, text, NULL);
    } else {
        bool tells_state = element->role == ROLE_SWITCH &&
                           (xml_is(tag, "text", "on") || xml_is(tag, "text", "off"));
        element->label = words_join(arena, tells_state ? NULL : text, description);
        if (!element->role && !words_are_blank(text))
            element->role = ROLE_TEXT;
    }
}

void android_describe(Node *node, Arena *arena, const XmlTag *tag)
{
    const char *class_name = xml_text(tag, "class");
    const char *bounds = xml_text(tag, "bounds");
    const char *package = xml_text(tag, "package");
    const char *id = xml_text(tag, "resource-id");
    bool same_app = !package || g_strcmp0(package, node->parent->app) == 0;

    node->app = same_app ? node->parent->app : arena_strdup(arena, package);
    node->drawing_order = rect_coordinate(xml_number(tag, "drawing-order"));
    /* Windows come with the topmost first. */
    if (!node->parent->parent && xml_text(tag, "index"))
        node->drawing_order = -rect_coordinate(xml_number(tag, "index"));
    node->element.rect = read_bounds(bounds ? bounds : "");
    if (id && !strstr(id, "_obfuscated"))
        node->element.test_id = node->element.identifier = arena_strdup(arena, id);
    read_kind(node, class_name ? class_name : tag->name);
    read_flags(node, tag);
    read_texts(&node->element, arena, tag);
    if (node->element.state & ELEMENT_SCROLLABLE)
        read_scroll(&node->element, arena, tag);
    /* A NumberPicker shows its value in a field, between the values before and after it. */
    if (node->parent->element.role == ROLE_PICKER && node->element.role == ROLE_FIELD)
        node->parent->element.value = node->element.value;
}
