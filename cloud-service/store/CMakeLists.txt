whytap_module(store
  SOURCES append.c approvals.c audit.c claim.c deletion.c dump.c events.c gauges.c history.c hosts.c
          indexer.c ingest.c leases.c listing.c overview.c overview_details.c queue.c queue_labels.c
          schema.c search.c spend.c spend_tally.c step_tools.c store.c suite_runs.c table.c
          task_flows.c tokens.c trace_marks.c viewer.c waiting.c webhook_events.c
  PUBLIC whytap_event whytap_sql
  PRIVATE PkgConfig::sodium whytap_search_terms)

file(GLOB migrations CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/migrations/cloud/*.sql")
whytap_embed(whytap_store store_migrations ${migrations})
