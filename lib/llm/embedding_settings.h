/* Where to ask for embeddings. Both programs offer these settings. */
#pragma once

#include "cli/setting.h"

/* All NULL for no endpoint. */
typedef struct {
    const char *base_url;
    const char *model;
    const char *api_key;
} EmbeddingSettings;

/* Fills an EmbeddingSettings. */
extern const SettingGroup embedding_settings;
