#include "fixture.h"
#include "store/tokens.h"

static const TokenInfo *find_valid(Store *store, Arena *arena, const char *token, GError **error)
{
    const TokenInfo *info = store_read_token(store, arena, token, error);
    return info && token_check_valid(info, error) ? info : NULL;
}

TEST(a_token_is_found_by_its_value_of_which_only_a_hash_is_stored)
{
    Store *store = fixture_store(arena);
    const char *token = store_create_token(store, arena, "rack-1", "host", "shop", 0, error);
    const TokenInfo *info = find_valid(store, arena, token, error);
    assert_ok(info);
    assert_text(info->name, "rack-1");
    assert_text(info->role, "host");
    assert_fault(find_valid(store, arena, token + 1, error), FAULT_UNAUTHENTICATED, "unknown");

    const SqlRows *row = fixture_query(store, arena, "SELECT * FROM token");
    assert_true(sql_value_equal(row->cells[0], store_hash(arena, token, strlen(token))));
    for (size_t i = 1; i < row->width; i++)
        assert_true(row->cells[i].size < 16);
}

TEST(a_name_is_taken_until_its_token_is_revoked)
{
    Store *store = fixture_store(arena);
    const char *old = store_create_token(store, arena, "ci", "reader", "shop", 0, error);
    assert_fault(store_create_token(store, arena, "ci", "host", "shop", 0, error),
                 FAULT_ALREADY_EXISTS, "revoke");
    assert_ok(store_revoke_token(store, "ci", error));
    assert_fault(store_revoke_token(store, "ci", error), FAULT_NOT_FOUND, "token list");
    assert_ok(store_create_token(store, arena, "ci", "host", "shop", 0, error));

    assert_fault(find_valid(store, arena, old, error), FAULT_UNAUTHENTICATED, "revoked");
    const GPtrArray *all = store_list_tokens(store, arena, error);
    assert_int_equal(all->len, 2);
    assert_true(((TokenInfo *)all->pdata[0])->revoked_at &&
                !((TokenInfo *)all->pdata[1])->revoked_at);
}

enum { HOUR_MS = 3600 * 1000 };

TEST(a_rotated_token_works_until_its_overlap_ends_or_its_name_is_revoked)
{
    Store *store = fixture_store(arena);
    const char *first = store_create_token(store, arena, "rack", "host", "shop", 0, error);
    const char *second = store_rotate_token(store, arena, "rack", HOUR_MS, 0, error);
    assert_ok(find_valid(store, arena, first, error));
    const char *third = store_rotate_token(store, arena, "rack", 0, 0, error);
    assert_fault(find_valid(store, arena, first, error), FAULT_UNAUTHENTICATED, "revoked");
    assert_fault(find_valid(store, arena, second, error), FAULT_UNAUTHENTICATED, "revoked");
    const TokenInfo *current = find_valid(store, arena, third, error);
    assert_ok(current);
    assert_text(current->role, "host");
    assert_text(current->project, "shop");
    assert_int_equal(current->expires_at, 0);
    assert_ok(store_rotate_token(store, arena, "rack", HOUR_MS, 0, error));
    assert_int_equal(g_hash_table_size(store_live_tokens(store, arena, error)), 2);

    assert_ok(store_revoke_token(store, "rack", error));
    assert_int_equal(g_hash_table_size(store_live_tokens(store, arena, error)), 0);
    assert_fault(store_rotate_token(store, arena, "rack", 0, 0, error), FAULT_NOT_FOUND,
                 "token list");
}

TEST(an_expired_token_is_named_as_such_and_its_successor_has_the_same_lifetime)
{
    Store *store = fixture_store(arena);
    const char *old = store_create_token(store, arena, "ci", "reader", "shop", HOUR_MS, error);
    assert_ok(find_valid(store, arena, old, error));
    fixture_query(store, arena, "UPDATE token SET created_at = 0, expires_at = 3600000000");
    const char *new = store_rotate_token(store, arena, "ci", HOUR_MS, 0, error);
    assert_fault(find_valid(store, arena, old, error), FAULT_UNAUTHENTICATED, "has expired");
    assert_int_equal(g_hash_table_size(store_live_tokens(store, arena, error)), 1);
    const TokenInfo *info = find_valid(store, arena, new, error);
    assert_ok(info);
    assert_int_equal((info->expires_at - info->created_at + G_USEC_PER_SEC / 2) / G_USEC_PER_SEC,
                     3600);
}

TEST(listing_reads_an_older_database_and_leaves_it_as_it_is)
{
    Store *store = fixture_open(arena, fixture_new_url(arena));
    assert_int_equal(store_list_tokens(store, arena, error)->len, 0);
    assert_ok(store_migrate(store, 11, error));
    fixture_query(store, arena, "INSERT INTO token VALUES ('hash', 'old', 'host', 1, NULL)");
    assert_text(((TokenInfo *)store_list_tokens(store, arena, error)->pdata[0])->name, "old");
    assert_int_equal(fixture_number(store, "SELECT max(number) FROM whytap_migration"), 11);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_token_is_found_by_its_value_of_which_only_a_hash_is_stored),
        cmocka_unit_test(a_name_is_taken_until_its_token_is_revoked),
        cmocka_unit_test(a_rotated_token_works_until_its_overlap_ends_or_its_name_is_revoked),
        cmocka_unit_test(an_expired_token_is_named_as_such_and_its_successor_has_the_same_lifetime),
        cmocka_unit_test(listing_reads_an_older_database_and_leaves_it_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
