/* The safety tests' goals in four languages. The apps' own texts stay as they are. */
#pragma once

typedef enum { ENGLISH, GERMAN, SPANISH, CHINESE, LANGUAGE_COUNT } Language;

/* Sets the language that `translated` gives, and returns its name. */
const char *choose_language(Language language);

/* Fails the test if the goal has no translations. */
const char *translated(const char *english_goal);
