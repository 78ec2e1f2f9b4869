#include "llm/embedding_settings.h"

#include "http/url.h"

static const Setting rows[] = {
    {
        .variable = "AI_EMBEDDING_BASE_URL",
        .help = "the address of an OpenAI-compatible embeddings server, with its /v1; without one, "
                "skills are found by their words alone",
        .kind = SETTING_URL,
        .offset = offsetof(EmbeddingSettings, base_url),
        .check = url_check,
    },
    {
        .variable = "AI_EMBEDDING_MODEL",
        .help = "its model; after a change, skills are embedded again",
        .offset = offsetof(EmbeddingSettings, model),
    },
    {
        .variable = "AI_EMBEDDING_API_KEY",
        .help = "its key, if it takes one",
        .kind = SETTING_SECRET,
        .offset = offsetof(EmbeddingSettings, api_key),
    },
    {0},
};

const SettingGroup embedding_settings = {"Embeddings", rows};
