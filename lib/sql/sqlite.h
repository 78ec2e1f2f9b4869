/* The driver for SQLite. Private to this folder. */
#pragma once

#include "sql/driver.h"

extern const SqlDriver sql_sqlite;
