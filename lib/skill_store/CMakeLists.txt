whytap_module(skill_store
  SOURCES backlog.c catalog.c change.c rank.c read.c search.c skill_store.c terms.c vector.c
  PUBLIC whytap_llm whytap_sql
  PRIVATE m whytap_event whytap_skill whytap_words)

file(GLOB migrations CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/migrations/cloud/*shelf*.sql")
whytap_embed(whytap_skill_store skill_store_migrations ${migrations})

# Lets GCC use vector instructions for the products, in a build with -O2 too.
set_source_files_properties(vector.c PROPERTIES COMPILE_OPTIONS -ftree-vectorize)
