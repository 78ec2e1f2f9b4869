/* Whether an element belongs to the record that another one names. Pure. */
#pragma once

#include "screen/screen.h"

/* Whether `element` is in the row, card or section that shows `name`. False if the element could as
 * well belong to another record. */
bool within_same_record(const Screen *screen, const ScreenElement *element,
                        const ScreenElement *name);
