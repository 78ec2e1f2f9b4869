whytap_module(sql
  SOURCES bell.c migrate.c pool.c postgresql.c postgresql_session.c postgresql_value.c sql.c sqlite.c
  PUBLIC whytap_base
  PRIVATE PkgConfig::pq PkgConfig::sqlite)
