#include "check/check.h"
#include "sql/postgresql.h"
#include "sql/sql.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

static int tcp_option(Sql *sql, int name)
{
    int value = 0;
    socklen_t size = sizeof value;
    assert_int_equal(getsockopt(sql_postgresql_socket(sql), IPPROTO_TCP, name, &value, &size), 0);
    return value;
}

TEST(keepalive_gives_postgresql_half_a_minute_unless_the_url_says_otherwise)
{
    const char *url = g_getenv("WHYTAP_TEST_POSTGRES");
    if (!url)
        skip();
    g_autoptr(Sql) usual = sql_connect(url, error);
    g_autoptr(Sql) patient = sql_connect(arena_printf(arena, "%s?keepalives_idle=99", url), error);
    assert_int_equal(tcp_option(usual, TCP_KEEPIDLE) +
                         tcp_option(usual, TCP_KEEPINTVL) * tcp_option(usual, TCP_KEEPCNT),
                     30);
    assert_int_equal(tcp_option(patient, TCP_KEEPIDLE), 99);
}

static bool insert_twice(Sql *sql, void *context G_GNUC_UNUSED, GError **error)
{
    return sql_execute(sql, "INSERT INTO item VALUES (1)", SQL_NO_PARAMS, error) &&
           sql_execute(sql, "INSERT INTO item VALUES ($1)", SQL_PARAMS(sql_integer(1)), error);
}

TEST(a_transaction_that_fails_leaves_nothing_and_the_connection_usable)
{
    const char *url = g_getenv("WHYTAP_TEST_POSTGRES");
    g_autoptr(Sql) sql = sql_connect(url ? url : check_file(arena, "test.db", ""), error);
    assert_ok(sql && sql_script(sql, "CREATE TABLE item (id BIGINT PRIMARY KEY)", error));
    assert_fault(sql_transaction(sql, insert_twice, NULL, error), FAULT_ALREADY_EXISTS, "");
    assert_int_equal(sql_query(sql, arena, "SELECT id FROM item", SQL_NO_PARAMS, error)->count, 0);
    assert_false(sql_has_met_damage(sql));
}

static bool defer_twice(Sql *sql, void *then_query, GError **error)
{
    SqlRows one = {1, 1, (SqlValue[]){sql_integer(1)}};
    for (int i = 0; i < 2; i++) {
        if (!sql_defer_over(sql, "INSERT INTO posted", &one, "", error))
            return false;
    }
    return !then_query || sql_execute(sql, then_query, SQL_NO_PARAMS, error);
}

static bool defer_twice_and_give_up(Sql *sql, void *context, GError **error)
{
    return defer_twice(sql, context, error) && FAULT(error, FAULT_ALREADY_EXISTS, "given up");
}

TEST(a_deferred_statement_that_fails_takes_its_transaction_with_it_whatever_follows)
{
    const char *url = g_getenv("WHYTAP_TEST_POSTGRES");
    g_autoptr(Sql) sql = sql_connect(url ? url : check_file(arena, "test.db", ""), error);
    assert_ok(sql && sql_script(sql, "CREATE TABLE posted (id BIGINT PRIMARY KEY)", error));
    const char *count = "SELECT count(*) FROM posted";
    const char *sequels[] = {NULL, "SELECT 'not prepared yet'", count, NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(sequels); i++) {
        assert_fault(sql_transaction(sql, defer_twice, (void *)sequels[i], error),
                     FAULT_ALREADY_EXISTS, "posted");
        assert_fault(sql_transaction(sql, defer_twice_and_give_up, NULL, error),
                     FAULT_ALREADY_EXISTS, "");
        assert_true(sql->driver->is_reusable(sql));
        assert_int_equal(sql_query(sql, arena, count, SQL_NO_PARAMS, error)->cells[0].integer, 0);
    }
}

TEST(sqlite_lowers_letters_beyond_ascii)
{
    g_autoptr(Sql) sql = sql_connect(check_file(arena, "test.db", ""), error);
    const SqlRows *rows = sql_query(sql, arena, "SELECT lower($1), lower(NULL)",
                                    SQL_PARAMS(sql_text("ÉCRAN Ж")), error);
    assert_text(rows->cells[0].bytes, "écran ж");
    assert_true(rows->cells[1].is_null);
}

static bool swallow_a_fault(Sql *sql, void *context G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return !sql_execute(sql, "SELECT 1 / 0", SQL_NO_PARAMS, NULL);
}

TEST(a_commit_that_postgresql_turns_into_a_rollback_is_a_fault)
{
    const char *url = g_getenv("WHYTAP_TEST_POSTGRES");
    if (!url)
        skip();
    g_autoptr(Sql) sql = sql_connect(url, error);
    assert_fault(sql_transaction(sql, swallow_a_fault, NULL, error), FAULT_INTERNAL, "rolled");
}

TEST(a_connection_that_may_no_longer_write_is_not_used_again)
{
    const char *url = g_getenv("WHYTAP_TEST_POSTGRES");
    if (!url)
        skip();
    g_autoptr(Sql) sql = sql_connect(url, error);
    assert_ok(sql_script(sql, "SET default_transaction_read_only = on", error));
    assert_true(sql->driver->is_reusable(sql));
    assert_fault(sql_script(sql, "CREATE TABLE never (id BIGINT)", error), FAULT_UNAVAILABLE,
                 "read-only");
    assert_false(sql->driver->is_reusable(sql));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keepalive_gives_postgresql_half_a_minute_unless_the_url_says_otherwise),
        cmocka_unit_test(a_transaction_that_fails_leaves_nothing_and_the_connection_usable),
        cmocka_unit_test(
            a_deferred_statement_that_fails_takes_its_transaction_with_it_whatever_follows),
        cmocka_unit_test(sqlite_lowers_letters_beyond_ascii),
        cmocka_unit_test(a_commit_that_postgresql_turns_into_a_rollback_is_a_fault),
        cmocka_unit_test(a_connection_that_may_no_longer_write_is_not_used_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
