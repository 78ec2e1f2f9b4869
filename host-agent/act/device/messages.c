#include "device/messages.h"

#include "screen/secret.h"
#include "screen_diff/screen_diff.h"

void messages_clear(Messages *messages)
{
    arena_free(messages->kept_arena);
    arena_free(messages->shown_arena);
    *messages = (Messages){0};
}

void messages_observe(Messages *messages, const Screen *screen)
{
    for (int i = 0; i < screen->message_count; i++) {
        if (screen_diff_has_message(&messages->shown, screen->messages[i]))
            continue;
        if (!messages->kept_arena)
            messages->kept_arena = arena_new();
        const Screen appeared = {.messages = &screen->messages[i], .message_count = 1};
        screen_keep_messages(messages->kept_arena, &messages->kept, &appeared);
        messages->count++;
    }
    arena_free(messages->shown_arena);
    messages->shown_arena = arena_new();
    messages->shown = (Screen){0};
    screen_keep_messages(messages->shown_arena, &messages->shown, screen);
}

void messages_forget(Messages *messages)
{
    arena_free(g_steal_pointer(&messages->kept_arena));
    messages->kept = (Screen){0};
}

void messages_mask(Messages *messages, const ScreenSecret *secrets)
{
    const char **texts = (const char **)messages->kept.messages;
    for (int i = 0; i < messages->kept.message_count; i++)
        texts[i] = secret_mask(messages->kept_arena, secrets, texts[i]);
}

void messages_add_to(const Messages *messages, Arena *arena, Screen *screen)
{
    screen_keep_messages(arena, screen, &messages->kept);
}
