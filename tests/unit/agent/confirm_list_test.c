#include "check/check.h"
#include "tools/confirm_list.h"

TEST(an_entry_matches_a_whole_label_as_a_person_reads_it)
{
    const struct {
        const char *list, *label;
        bool matches;
    } cases[] = {
        {"Pay", "PAY", true},          {"Pay", "Pay now", false},
        {"Pay*", "Pay", true},         {"Pay*", "Pay\u00a012,50 €", true},
        {"Pay*", "Repay", false},      {"Pay*", "P\u200bay", true},
        {"Pay*", "Ｐａｙ", true},      {"Pay *", "Payment methods", false},
        {"Pay *", "Pay now", true},    {"*order*", "Place your order now", true},
        {"a*a*a", "aa", false},        {"Don't keep", "Don’t keep", true},
        {"Delete?", "Deleted", false}, {"Delete", "Invoice 7 | Delete", true},
        {"*", "删除", true},           {"*", NULL, false},
        {NULL, "Pay", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        if ((confirm_list_match(arena, cases[i].list, cases[i].label) != NULL) != cases[i].matches)
            fail_msg("%s on %s", cases[i].list, cases[i].label);
    }
}

TEST(a_list_means_the_same_however_it_is_typed)
{
    const char *const lists[] = {
        "Pay*,open_url,irreversible",         " Pay* , open_url ,, Irreversible ,",
        "\"Pay*\", 'open_url', irreversible", "\uFEFFPay*\r\nopen_url\r\nirreversible\r\n",
        "Pay*,\u00a0open_url,\tirreversible", "“Pay*”，open_url，irreversible",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        assert_ok(confirm_list_check(lists[i], error));
        assert_non_null(confirm_list_match(arena, lists[i], "Pay now"));
        assert_null(confirm_list_match(arena, lists[i], "Back"));
        assert_true(confirm_list_has_tool(lists[i], "open_url"));
        assert_true(confirm_list_has_irreversible(lists[i]));
    }
    assert_false(confirm_list_has_tool("Tap", "tap"));
}

TEST(a_mistake_that_would_hold_nothing_is_refused)
{
    assert_fault(confirm_list_check(" , ", error), FAULT_INVALID_ARGUMENT, "must list");
    assert_fault(confirm_list_check("Pay,irreversable", error), FAULT_INVALID_ARGUMENT,
                 "irreversible");
    assert_fault(confirm_list_check("open-url", error), FAULT_INVALID_ARGUMENT, "open_url");
    assert_fault(confirm_list_check("open_link", error), FAULT_INVALID_ARGUMENT, "capital");
    assert_fault(confirm_list_check("Pay\xFF", error), FAULT_INVALID_ARGUMENT, "UTF-8");
    assert_ok(confirm_list_check("Pay_button,check-out,pay", error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_entry_matches_a_whole_label_as_a_person_reads_it),
        cmocka_unit_test(a_list_means_the_same_however_it_is_typed),
        cmocka_unit_test(a_mistake_that_would_hold_nothing_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
