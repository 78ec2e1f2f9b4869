/* What kind of thing an element is. */
#pragma once

/* Each role is one bit, so that a set is written `role & (ROLE_TEXT | ROLE_HEADING)`. */
typedef enum {
    ROLE_NONE = 0, /* no listed element has it */
    ROLE_BUTTON = 1 << 0,
    ROLE_LINK = 1 << 1,
    ROLE_TAB = 1 << 2,
    ROLE_OPTION = 1 << 3,
    ROLE_ROW = 1 << 4,
    ROLE_FIELD = 1 << 5,
    ROLE_SELECT = 1 << 6,
    ROLE_SLIDER = 1 << 7,
    ROLE_PICKER = 1 << 8,
    ROLE_CHECKBOX = 1 << 9,
    ROLE_RADIO = 1 << 10,
    ROLE_SWITCH = 1 << 11,
    ROLE_TEXT = 1 << 12,
    ROLE_HEADING = 1 << 13,
    ROLE_IMAGE = 1 << 14,
    ROLE_PROGRESS = 1 << 15,
    ROLE_ITEM = 1 << 16,
    ROLE_LIST = 1 << 17,
    ROLE_DIALOG = 1 << 18,
    ROLE_FRAME = 1 << 19,
    ROLE_CANVAS = 1 << 20,

    ROLES_TOGGLE = ROLE_CHECKBOX | ROLE_RADIO | ROLE_SWITCH,
    ROLES_INPUT = ROLES_TOGGLE | ROLE_FIELD | ROLE_SELECT | ROLE_SLIDER | ROLE_PICKER,
    ROLES_CONTROL = ROLES_INPUT | ROLE_BUTTON | ROLE_LINK | ROLE_TAB | ROLE_OPTION,
} Role;

/* The spelling in the list, the JSON and skill files. "" for ROLE_NONE. */
const char *role_name(Role role);

/* ROLE_NONE for NULL or an unknown name. */
Role role_from_name(const char *name);
