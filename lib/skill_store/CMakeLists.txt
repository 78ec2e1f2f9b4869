whytap_module(skill_store
  SOURCES backlog.c catalog.c database.c rank.c read.c search.c skill_store.c tasks.c terms.c
          vector.c write.c
  PUBLIC whytap_llm whytap_sql
  PRIVATE m whytap_event whytap_skill whytap_search_terms)

# The cloud's migrations that also make a host's skills.db, as NAME_IN_SKILLS_DB=NAME_IN_THE_CLOUD.
# They may touch only the skill tables. A skills.db records the names on the left, so they are fixed.
set(migrations
  0001_shelf.sql=0010_shelf.sql
  0002_skill_projects.sql=0019_skill_projects.sql
  0003_skill_tasks.sql=0025_skill_tasks.sql)

set(copies "")
foreach(pair IN LISTS migrations)
  string(REPLACE "=" ";" names "${pair}")
  list(GET names 0 own_name)
  list(GET names 1 cloud_name)
  configure_file("${PROJECT_SOURCE_DIR}/migrations/cloud/${cloud_name}" "${own_name}" COPYONLY)
  list(APPEND copies "${CMAKE_CURRENT_BINARY_DIR}/${own_name}")
endforeach()
whytap_embed(whytap_skill_store skill_store_migrations ${copies})

# Lets GCC use vector instructions for the products, in a build with -O2 too.
set_source_files_properties(vector.c PROPERTIES COMPILE_OPTIONS -ftree-vectorize)
