whytap_module(store
  SOURCES append.c erase.c events.c history.c hosts.c ingest.c listing.c offer.c overview.c queue.c
          schema.c search.c store.c table.c tokens.c words.c
  PUBLIC whytap_event whytap_sql
  PRIVATE PkgConfig::sodium)

file(GLOB migrations CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/migrations/cloud/*.sql")
whytap_embed(whytap_store store_migrations ${migrations})
