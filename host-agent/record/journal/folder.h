/* The journal's files, and what becomes of them when they are damaged. Private to this folder. */
#pragma once

#include "journal/locks.h"
#include "sql/sql.h"

/* The folder's journal, migrated, or a new one in place of a damaged one. Ends the opening. */
Sql *folder_connect(const char *folder, Locks *locks, GError **error);

/* As journal_check_whole. */
bool folder_check_whole(const char *folder, GError **error);
