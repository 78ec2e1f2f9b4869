whytap_module(journal
  SOURCES folder.c journal.c locks.c
  PUBLIC whytap_event
  PRIVATE whytap_sql)

file(GLOB migrations CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/migrations/agent/*.sql")
whytap_embed(whytap_journal journal_migrations ${migrations})
