whytap_module(store
  SOURCES append.c erase.c events.c history.c hosts.c ingest.c listing.c offer.c overview.c queue.c
          schema.c search.c store.c table.c tokens.c
          trace_marks.c whole.c
  PUBLIC whytap_event whytap_sql
  PRIVATE PkgConfig::sodium whytap_words)

file(GLOB migrations CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/migrations/cloud/*.sql")
whytap_embed(whytap_store store_migrations ${migrations})
