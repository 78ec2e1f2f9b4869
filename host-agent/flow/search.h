/* Scrolling in search of something that is not in sight. Pure. */
#pragma once

#include "tools/request.h"
#include "whytap/v1/skill.pb-c.h"

/* How far a search has come. It goes forward (down or right) to the end, and then back. */
typedef struct {
    int forward, back;
    bool is_at_end, is_at_start;
} Search;

/* The next scroll, of the list that `hint` names. With no hint, or no such list, it is the page or
 * else the largest list. The request has no name once there is nowhere left to look. */
ToolRequest search_next_scroll(const Search *search, Arena *arena, const Screen *screen,
                               const Pb__ListHint *hint);

/* Takes the result of that scroll. */
void search_note_scroll(Search *search, const json_t *arguments, bool has_changed);

/* The hint that leads a search to the list around `element`. NULL if it goes there anyway. */
Pb__ListHint *search_hint_for(Arena *arena, const Screen *screen, const ScreenElement *element,
                              bool is_horizontal);
