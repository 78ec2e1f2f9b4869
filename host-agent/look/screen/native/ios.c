#include "screen/native/ios.h"

#include "screen/rect.h"
#include "screen/words.h"

#include <string.h>

typedef struct {
    const char *name;
    Role role;
    NodeTraits traits;
    ElementState state;
} Type;

static const Type TYPES[] = {
    {"Other", ROLE_NONE, NODE_REPEATS_CHILDREN, 0}, /* and any that is not here */
    {"StaticText", ROLE_TEXT, 0, 0},
    {"Image", ROLE_IMAGE, 0, 0},
    {"Button", ROLE_BUTTON, NODE_CLICKABLE, 0},
    {"Icon", ROLE_BUTTON, NODE_CLICKABLE, 0},
    {"Key", ROLE_BUTTON, NODE_CLICKABLE, 0},
    {"Link", ROLE_LINK, NODE_CLICKABLE, 0},
    {"Tab", ROLE_TAB, NODE_CLICKABLE, 0},
    {"MenuItem", ROLE_OPTION, NODE_CLICKABLE, 0},
    {"Cell", ROLE_ROW, NODE_CLICKABLE, 0},
    {"TextField", ROLE_FIELD, NODE_CLICKABLE, 0},
    {"SearchField", ROLE_FIELD, NODE_CLICKABLE, 0},
    {"TextView", ROLE_FIELD, NODE_CLICKABLE, 0},
    {"SecureTextField", ROLE_FIELD, NODE_CLICKABLE, ELEMENT_PASSWORD},
    {"Switch", ROLE_SWITCH, NODE_CLICKABLE, 0},
    {"Toggle", ROLE_SWITCH, NODE_CLICKABLE, 0},
    {"CheckBox", ROLE_CHECKBOX, NODE_CLICKABLE, 0},
    {"RadioButton", ROLE_RADIO, NODE_CLICKABLE, 0},
    {"Slider", ROLE_SLIDER, NODE_CLICKABLE, 0},
    {"Stepper", ROLE_SLIDER, NODE_COLLECTION, 0},
    {"PickerWheel", ROLE_PICKER, NODE_CLICKABLE, ELEMENT_SCROLLABLE},
    {"ProgressIndicator", ROLE_PROGRESS, 0, 0},
    {"ActivityIndicator", ROLE_PROGRESS, NODE_SPINNER, 0},
    {"Table", ROLE_NONE, 0, ELEMENT_SCROLLABLE},
    {"CollectionView", ROLE_NONE, 0, ELEMENT_SCROLLABLE},
    {"ScrollView", ROLE_NONE, 0, ELEMENT_SCROLLABLE},
    {"WebView", ROLE_NONE, NODE_SELF_DRAWN, ELEMENT_SCROLLABLE},
    {"Map", ROLE_NONE, NODE_SELF_DRAWN, 0},
    {"Alert", ROLE_NONE, NODE_MODAL | NODE_TITLE, 0},
    {"Sheet", ROLE_NONE, NODE_MODAL | NODE_TITLE, 0},
    {"Dialog", ROLE_NONE, NODE_MODAL | NODE_TITLE, 0},
    {"NavigationBar", ROLE_NONE, NODE_BAR | NODE_TITLE, 0},
    {"TabBar", ROLE_NONE, NODE_BAR, 0},
    {"Toolbar", ROLE_NONE, NODE_BAR, 0},
    {"Keyboard", ROLE_NONE, NODE_KEYBOARD, 0},
    {"StatusBar", ROLE_NONE, NODE_IGNORED, 0},
    {"ScrollBar", ROLE_NONE, NODE_IGNORED, 0},
};

/* The row of suggestions, which is no child of the keyboard. */
static const char KEYBOARD_ASSISTANT[] = "SystemInputAssistantView";

enum { SCROLL_BAR_POINTS = 30 };

static const char *type_name(const XmlTag *tag)
{
    const char *name = xml_text(tag, "type") ? xml_text(tag, "type") : tag->name;
    return g_str_has_prefix(name, IOS_TYPE_PREFIX) ? name + strlen(IOS_TYPE_PREFIX) : name;
}

static const Type *find_type(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++) {
        if (strcmp(name, TYPES[i].name) == 0)
            return &TYPES[i];
    }
    return &TYPES[0];
}

static Rect read_rect(const XmlTag *tag)
{
    double x = xml_number(tag, "x");
    double y = xml_number(tag, "y");
    return rect_from_edges(x, y, x + xml_number(tag, "width"), y + xml_number(tag, "height"));
}

/* Its type is Other, and its label is in the user's language, so it is known by its shape. */
static bool is_scroll_bar(const Node *node, const char *value)
{
    Rect rect = node->element.rect;
    return !node->element.role && (node->parent->element.state & ELEMENT_SCROLLABLE) && value &&
           strchr(value, '%') && MIN(rect.width, rect.height) <= SCROLL_BAR_POINTS;
}

/* A text view is also how an app shows text with links in it. */
static bool is_read_only_text(const Node *node, const XmlTag *tag)
{
    const char *label = xml_text(tag, "label");
    return strcmp(type_name(tag), "TextView") == 0 &&
           (node->parent->element.role == ROLE_LINK || (label && xml_is(tag, "value", label)));
}

static void read_field(RawElement *field, Arena *arena, const XmlTag *tag)
{
    const char *value = xml_text(tag, "value");
    const char *placeholder = xml_text(tag, "placeholderValue");
    field->label = words_join(arena, field->label, placeholder);
    field->value = g_strcmp0(value, placeholder) == 0 ? NULL : arena_strdup(arena, value);
    if (!(field->state & ELEMENT_DISABLED))
        field->state |= ELEMENT_EDITABLE;
}

/* Its value says how far the list has scrolled. The digit in a label such as "Vertical scroll bar,
 * 1 page" says whether it can. */
static void read_scroll_bar(Node *bar, Arena *arena, const XmlTag *tag)
{
    bar->traits |= NODE_IGNORED;
    const char *label = bar->element.label ? bar->element.label : "";
    if (g_ascii_strtod(label + strcspn(label, "0123456789"), NULL) < 2)
        return;
    RawElement *list = &bar->parent->element;
    bool is_vertical = bar->element.rect.height > bar->element.rect.width;
    if (list->scroll && !is_vertical)
        return;
    ScrollPosition *scroll = ARENA_NEW(arena, ScrollPosition, 1);
    scroll->percent = CLAMP(rect_coordinate(xml_number(tag, "value")), 0, 100);
    if (scroll->percent > 0)
        scroll->more |= is_vertical ? SCREEN_MORE_ABOVE : SCREEN_MORE_LEFT;
    if (scroll->percent < 100)
        scroll->more |= is_vertical ? SCREEN_MORE_BELOW : SCREEN_MORE_RIGHT;
    list->scroll = scroll;
}

/* A slider's value is a percentage of its track, unless the app words it otherwise. */
static void read_percentage(RawElement *slider, Arena *arena)
{
    char *end = NULL;
    double percent = g_ascii_strtod(slider->value, &end);
    if (end == slider->value || strcmp(words_skip_space(end), "%") != 0 ||
        !(percent >= 0 && percent <= 100))
        return;
    ValueRange *range = ARENA_NEW(arena, ValueRange, 1);
    *range = (ValueRange){.min = 0, .max = 100, .value = percent};
    slider->range = range;
}

/* `name` is the identifier if the view has one, and otherwise repeats its text. */
static const char *read_test_id(const RawElement *element, const XmlTag *tag)
{
    const char *name = element->identifier;
    bool is_own_text = element->role == ROLE_TEXT && g_strcmp0(name, xml_text(tag, "value")) == 0;
    return is_own_text || g_strcmp0(name, xml_text(tag, "label")) == 0 ? NULL : name;
}

/* What `value` means depends on the type. */
static void read_value(Node *node, Arena *arena, const XmlTag *tag)
{
    RawElement *element = &node->element;
    const char *value = xml_text(tag, "value");
    bool on = xml_is(tag, "value", "1") || xml_is(tag, "value", "true");
    if (element->role == ROLE_FIELD)
        read_field(element, arena, tag);
    else if (element->role & ROLES_TOGGLE)
        element->state |= on ? ELEMENT_CHECKED : ELEMENT_UNCHECKED;
    else if (node->traits & NODE_SPINNER)
        node->traits |= xml_is(tag, "value", "0") ? NODE_IGNORED : 0;
    else if (on && (element->role == ROLE_BUTTON || element->role == ROLE_TAB))
        element->state |= ELEMENT_SELECTED;
    else if (element->role == ROLE_TEXT)
        element->label = words_join(arena, element->label, value);
    else if (is_scroll_bar(node, value))
        read_scroll_bar(node, arena, tag);
    else if (g_strcmp0(value, element->label) != 0)
        element->value = words_join(arena, value, NULL);
}

static void read_flags(Node *node, const XmlTag *tag)
{
    const char *traits = xml_text(tag, "traits");
    if (xml_is(tag, "visible", "false"))
        node->traits |= NODE_INVISIBLE;
    if (xml_is(tag, "accessible", "true") && !node->element.role)
        node->traits |= NODE_FOCUSABLE;
    if (xml_is(tag, "name", KEYBOARD_ASSISTANT))
        node->traits |= NODE_KEYBOARD;
    if (xml_is(tag, "enabled", "false"))
        node->element.state |= ELEMENT_DISABLED;
    if (xml_is(tag, "focused", "true"))
        node->element.state |= ELEMENT_FOCUSED;
    if (xml_is(tag, "selected", "true") || (traits && strstr(traits, "Selected")))
        node->element.state |= ELEMENT_SELECTED;
}

void ios_describe(Node *node, Arena *arena, const XmlTag *tag)
{
    RawElement *element = &node->element;
    const Type *type = find_type(is_read_only_text(node, tag) ? "StaticText" : type_name(tag));
    node->traits = type->traits;
    node->app = arena_strdup(arena, xml_text(tag, "bundleId"));
    *element = (RawElement){
        .role = type->role,
        .state = type->state,
        .rect = read_rect(tag),
        .identifier = arena_strdup(arena, xml_text(tag, "name")),
    };
    /* The app's name is not on the screen, and a bar's label only says that it is a bar. */
    if (strcmp(type_name(tag), "Application") != 0 && !(node->traits & NODE_BAR))
        element->label = words_join(arena, xml_text(tag, "label"), NULL);
    read_flags(node, tag);
    read_value(node, arena, tag);
    element->test_id = read_test_id(element, tag);
    if (element->role == ROLE_FIELD && strcmp(type->name, "TextView") == 0)
        element->input = INPUT_MULTILINE;
    if (strcmp(type->name, "Stepper") == 0)
        element->input = INPUT_STEPPER;
    if (element->role == ROLE_SLIDER && element->value)
        read_percentage(element, arena);
    if (element->role == ROLE_TEXT && !element->label)
        element->label = words_join(arena, element->identifier, NULL);
}
